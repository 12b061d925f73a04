package whisper

import (
	"cmp"
	"context"
	"math"
	"slices"
)

const (
	beamWidth = 4
	// A hypothesis this many nats behind the best is dropped, and a token this far behind is beyond any bonus.
	pruneBehind = 6.0
	outOfReach  = 12.0
	// A sentence that ends within this many frames of the audio's end is the last.
	nearEnd = 25
	// Below this probability of no speech, there are words.
	surelySpeech = 0.3

	// Every word costs something, so stopping early would beat any long utterance. An end must be within endBehind
	// of the best way to go on, and it costs skipCost for each loud frame that it leaves unread.
	endBehind = 3.0
	skipCost  = 0.3
	// A token taken from audio well before the furthest point costs rereadCost: starting again would double an order.
	rereadFrames = 50
	rereadCost   = 5.0
)

// hypothesis is a token and, through before, the tokens that led to it.
type hypothesis struct {
	before *hypothesis
	token  int
	chance float64 // of this token in any letter case, without bias
	look   []float32
	total  float64 // the sum of logProb
	match  match
	text   string // folded
	row    int
	time   int // the latest timestamp, in frames
	// at is the frame that this token was taken from, and reached the furthest so far.
	at, reached int
}

func (h *hypothesis) score() float64 { return h.total + h.match.bonus() }

// search is a beam search for the likeliest words, with a bonus for key terms.
type search struct {
	*decoder
	terms *Terms
	// frames counts the audio without its padding. The first leadFrames are already transcribed.
	frames, leadFrames int
	loud               []bool // by frame
	width              int    // hypotheses kept at each step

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
		switch {
		case c.token == tokenEnd:
			if c.score() >= candidates[0].score()-endBehind && (best == nil || c.score() > best.score()) {
				best = c
			}
		case best != nil && c.score() <= best.score():
		case len(beam) == s.width, c.score() < candidates[0].score()-pruneBehind:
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
	time, timeLogProb := likeliestTime(p.logProb, h.time)
	afterText, end := h.token < tokenEnd, float64(p.logProb[tokenEnd])
	switch {
	case !afterText && h.before != nil && h.before.token < tokenEnd:
		return append(out, s.follow(h, p, tokenEnd, end), s.follow(h, p, tokenTimeZero+time, timeLogProb))
	case !afterText && h == s.start && s.noSpeech < surelySpeech:
		// Saying nothing would be cheaper than any sentence of rare words.
	case !afterText || time >= s.frames-nearEnd:
		end = math.Log(math.Exp(timeLogProb) + math.Exp(end))
		out = append(out, s.follow(h, p, tokenEnd, end))
		// A short window tempts Whisper to start again, so where the end is likelier than not, it is the only choice.
		if afterText && end > -math.Ln2 {
			return out
		}
	default:
		out = append(out, s.follow(h, p, tokenTimeZero+time, timeLogProb))
	}
	v, text := s.model.vocabulary, p.logProb[:tokenEnd]
	likeliest := slices.Max(text)
	bar := h.match.bonus() + float64(likeliest) - pruneBehind
	for token, logProb := range text {
		if logProb > likeliest-outOfReach && v.spoken[token] && s.terms.advance(h.match, v.folded[token]).bonus()+float64(logProb) > bar {
			out = append(out, s.follow(h, p, token, float64(logProb)))
		}
	}
	return out
}

// follow returns h with one more token.
func (s *search) follow(h *hypothesis, p prediction, token int, logProb float64) *hypothesis {
	next := &hypothesis{before: h, token: token, look: p.look, total: h.total + logProb, match: h.match, text: h.text, time: h.time, reached: h.reached}
	switch {
	case token < tokenEnd:
		folded := s.model.vocabulary.folded[token]
		next.match, next.text = s.terms.advance(h.match, folded), h.text+folded
		if next.at = focus(p.look[:s.frames]); next.at > 0 && next.at < h.reached-rereadFrames {
			next.total -= rereadCost
		}
		// One token may glance far ahead. Two together have moved on.
		next.reached = max(h.reached, min(h.at, next.at))
		for _, twin := range s.model.vocabulary.twins[folded] {
			next.chance += math.Exp(float64(p.logProb[twin]))
		}
	case token == tokenEnd:
		next.match = s.terms.finish(h.match)
		next.match.earned += phoneBonus(h.text)
		// An end straight after text is offered only near the audio's end.
		if h.token > tokenEnd {
			for _, loud := range s.loud[min(len(s.loud), max(s.leadFrames, h.time+nearEnd)):] {
				if loud {
					next.total -= skipCost
				}
			}
		}
	default:
		next.time = token - tokenTimeZero
	}
	return next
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
