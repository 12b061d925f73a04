package whisper

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
)

var P = map[string]float64{"beam": 4, "prune": 6, "reach": 12, "term": 2, "word": 2, "letter": 0.4, "stop": 1.2, "pad": 100, "range": 8, "near": 50, "gate": 0.5}

// hypothesis is a token and, through before, the tokens that led to it.
type hypothesis struct {
	before  *hypothesis
	token   int
	logProb float64 // of this token, without bias
	look    []float32
	total   float64 // the sum of logProb
	match   match
	text    string // folded
	row     int
	time    int // the latest timestamp, in frames
}

func (h *hypothesis) score() float64 { return h.total + h.match.bonus() }

// search is a beam search for the likeliest words, with a bonus for key terms.
type search struct {
	*decoder
	terms *Terms
	// frames counts the audio without its padding. The first leadFrames are already transcribed.
	frames, leadFrames int
	width              int // hypotheses kept at each step

	start    *hypothesis
	first    prediction // after start
	noSpeech float64
}

// run returns the best hypothesis.
func (s *search) run(ctx context.Context) (*hypothesis, error) {
	// Nobody speaks faster than this, and the model has no positions for many more.
	maxTokens := min(200, 10+(s.frames-s.leadFrames)/6)
	beam, predictions := []*hypothesis{s.start}, []prediction{s.first}
	var best *hypothesis
	for range maxTokens {
		var candidates []*hypothesis
		for i, h := range beam {
			candidates = s.extend(candidates, h, predictions[i])
		}
		slices.SortStableFunc(candidates, func(a, b *hypothesis) int { return cmp.Compare(b.score(), a.score()) })
		last := beam[0]
		beam, best = s.narrow(candidates, best)
		if len(beam) == 0 {
			return cmp.Or(best, last), nil
		}
		rows := make([]int, len(beam))
		for i, h := range beam {
			h.row = s.add(h.before.row, h.token)
			rows[i] = h.row
		}
		var err error
		if predictions, err = s.predict(ctx, rows...); err != nil {
			return nil, err
		}
	}
	return cmp.Or(best, beam[0]), nil
}

// narrow picks the candidates worth another step, and the best finished hypothesis so far. They come best first.
func (s *search) narrow(candidates []*hypothesis, best *hypothesis) (beam []*hypothesis, _ *hypothesis) {
	for _, c := range candidates {
		if best != nil && c.score() <= best.score() {
			break
		}
		switch {
		case c.token == tokenEnd:
			best = c
		case len(beam) == s.width, c.score() < candidates[0].score()-P["prune"]:
		// Spellings that differ only in case or punctuation would crowd out other words.
		case slices.ContainsFunc(beam, func(h *hypothesis) bool { return h.text == c.text && (h.token > tokenEnd) == (c.token > tokenEnd) }):
		case !loops(c.text):
			beam = append(beam, c)
		}
	}
	return beam, best
}

// extend appends the plausible continuations of h. Whisper writes a timestamp before and after each sentence.
func (s *search) extend(out []*hypothesis, h *hypothesis, p prediction) []*hypothesis {
	add := func(token int, logProb float64) {
		next := &hypothesis{before: h, token: token, logProb: logProb, look: p.look, total: h.total + logProb, match: h.match, text: h.text, time: h.time}
		switch {
		case token < tokenEnd:
			folded := s.model.vocabulary.folded[token]
			next.match, next.text = s.terms.advance(h.match, folded), h.text+folded
		case token == tokenEnd:
			next.match = h.match.finish()
		default:
			next.time = token - tokenTimeZero
		}
		out = append(out, next)
	}
	time, timeLogProb := likeliestTime(p.logProb, h.time)
	afterText := h.token < tokenEnd
	if !afterText && h.before != nil && h.before.token < tokenEnd {
		add(tokenEnd, float64(p.logProb[tokenEnd]))
		add(tokenTimeZero+time, timeLogProb)
		return out
	}
	// A short window tempts Whisper to start again, so a sentence that ends near the audio's end is the last.
	if time >= s.frames-int(P["near"]) || !afterText {
		end := math.Log(math.Exp(timeLogProb) + math.Exp(float64(p.logProb[tokenEnd])))
		add(tokenEnd, end)
		if afterText && end > -P["stop"] {
			return out
		}
	} else {
		add(tokenTimeZero+time, timeLogProb)
	}
	for token, logProb := range p.logProb[:tokenEnd] {
		if logProb > -float32(P["reach"]) && s.model.vocabulary.spoken[token] {
			add(token, float64(logProb))
		}
	}
	return out
}

// likeliestTime returns the best timestamp from earliest on, and the log probability of them all together.
func likeliestTime(logProb []float32, earliest int) (int, float64) {
	times := logProb[tokenTimeZero:]
	best, sum := earliest, 1e-30
	for t := earliest; t < len(times); t++ {
		sum += math.Exp(float64(times[t]))
		if times[t] > times[best] {
			best = t
		}
	}
	return best, math.Log(sum)
}

// loops reports whether text ends by repeating itself more than people do. Digits repeat in any phone number.
func loops(text string) bool {
	const maxRepeats, maxDigitRepeats = 3, 10
	words := strings.Fields(text)
	for size := 1; size <= len(words)/2; size++ {
		unit, repeats := words[len(words)-size:], 1
		for at := len(words) - 2*size; at >= 0 && slices.Equal(words[at:at+size], unit); at -= size {
			repeats++
		}
		if repeats*size > maxDigitRepeats && repeats > 2 {
			return true
		}
		if repeats > maxRepeats && !digit.MatchString(unit[0]) {
			return true
		}
	}
	return false
}

var digit = regexp.MustCompile(`^(\d+|oh|zero|one|two|three|four|five|six|seven|eight|nine)$`)
