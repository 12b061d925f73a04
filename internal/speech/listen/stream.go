package listen

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"voiced/internal/audio"
	"voiced/internal/speech/whisper"
)

const (
	firstDraft = 500 * ms
	draftEvery = 1000 * ms
	// Speech that goes on within leadGap is recognised with up to maxLead of what came before.
	leadGap = 1500 * ms
	maxLead = 6000 * ms
	// Speech too long for Whisper is split at the quietest moment of its last splitWindow.
	maxClip     = int(whisper.MaxAudio/time.Millisecond)*ms - head - audio.FrameBytes
	splitWindow = 8000 * ms
)

// stream turns one connection's audio into results. Its methods run on one goroutine.
type stream struct {
	options
	id        string
	terms     *whisper.Terms
	scheduler *scheduler
	send      func(message any) error

	tape    tape
	settled int // where the last final result ended
	lead    lead
	job     *job
	jobs    sync.WaitGroup
	drafted int // where the last draft ended
	// inSpeech lasts from SpeechStarted to speech_final. lastWordEnd is set while an UtteranceEnd is owed.
	inSpeech    bool
	lastWordEnd float64
}

// lead is the speech of the latest final results, which ended at end.
type lead struct {
	audio []float32
	words []whisper.Word
	end   int
}

// job is recognition in progress. Its words and err are set when done closes.
type job struct {
	clip    span
	request whisper.Request
	cancel  context.CancelFunc
	done    chan struct{}
	words   []whisper.Word
	err     error
	shown   bool
}

func (s *stream) write(ctx context.Context, mulaw []byte) error {
	s.tape.audio = append(s.tape.audio, mulaw...)
	for s.tape.scan() {
		if err := s.step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// step reacts to the frame just scanned.
func (s *stream) step(ctx context.Context) error {
	t := &s.tape
	if s.job != nil && !s.job.request.Draft && s.job.clip != t.clip(t.scanned) {
		s.dropJob()
	}
	switch {
	case !s.inSpeech && !t.voice.empty():
		s.inSpeech = true
		if s.speechEvents {
			return s.send(speechStarted{"SpeechStarted", mono, seconds(t.voice.from)})
		}
	case s.inSpeech && s.endpointing > 0 && t.pause() >= s.endpointing:
		s.inSpeech = false
		if t.voice.empty() {
			t.sound = span{}
		}
		return s.settle(ctx, t.scanned, finality{IsFinal: true, SpeechFinal: true})
	case !t.voice.empty() && t.scanned-t.voice.from >= maxClip:
		return s.settle(ctx, t.quietest(span{t.scanned - splitWindow, t.scanned}), finality{IsFinal: true})
	case s.lastWordEnd > 0 && t.voice.empty() && s.utteranceEnd > 0 && t.pause() >= s.utteranceEnd:
		end := utteranceEnd{"UtteranceEnd", mono, s.lastWordEnd}
		s.lastWordEnd, s.inSpeech = 0, s.inSpeech && s.endpointing > 0
		return s.send(end)
	}
	return nil
}

// workAhead uses the wait for more audio. In a pause it starts on the final result, before anyone asks for it.
func (s *stream) workAhead(ctx context.Context) {
	t := &s.tape
	switch {
	case t.voice.empty():
	case t.scanned-t.heard().to >= tail:
		s.start(ctx, t.clip(t.scanned), false)
	case s.interim && t.pause() == 0 && t.voice.length() >= firstDraft && (s.drafted <= t.voice.from || t.scanned-s.drafted >= draftEvery) && s.unshown() == nil:
		s.drafted = t.scanned
		s.start(ctx, t.clip(t.scanned), true)
	}
}

// start makes the recognition of clip the stream's job, unless it already is.
func (s *stream) start(ctx context.Context, clip span, draft bool) {
	if s.job != nil && s.job.clip == clip && s.job.request.Draft == draft {
		return
	}
	s.dropJob()
	j := &job{clip: clip, done: make(chan struct{})}
	j.request = whisper.Request{Audio: audio.Floats(audio.Decode(s.tape.read(clip))), Terms: s.terms, Draft: draft}
	j.request.Voiced = audio.Duration(s.tape.voice.length())
	if s.tape.heard().from-s.lead.end <= leadGap && len(s.lead.audio)+clip.length() <= maxClip {
		j.request.Lead, j.request.LeadWords = s.lead.audio, s.lead.words
	}
	ctx, j.cancel = context.WithCancel(ctx)
	s.job = j
	s.jobs.Go(func() {
		defer close(j.done)
		defer func() {
			if p := recover(); p != nil {
				j.err = fmt.Errorf("panic in recognition: %v", p)
			}
		}()
		j.words, j.err = s.scheduler.transcribe(ctx, j.request)
	})
}

func (s *stream) dropJob() {
	if s.job != nil {
		s.job.cancel()
		s.job = nil
	}
}

// unshown is ready when the job has finished and show is due. It is nil when there is nothing to wait for.
func (s *stream) unshown() <-chan struct{} {
	if s.job == nil || s.job.shown {
		return nil
	}
	return s.job.done
}

// show sends the finished job's words as an interim result.
func (s *stream) show() error {
	s.job.shown = true
	if !s.interim || len(s.job.words) == 0 {
		return nil
	}
	return s.send(s.results(s.job.words, s.job.clip, s.job.clip.to, finality{}))
}

// settle sends the final result for all audio before upTo.
func (s *stream) settle(ctx context.Context, upTo int, kind finality) error {
	var words []whisper.Word
	clip := s.tape.clip(upTo)
	if !clip.empty() {
		s.start(ctx, clip, false)
		<-s.job.done
		if s.job.err != nil {
			return s.job.err
		}
		words = s.job.words
		s.remember(s.job)
	}
	s.dropJob()
	r := s.results(words, clip, upTo, kind)
	if sent := r.Channel.Alternatives[0].Words; len(sent) > 0 {
		s.lastWordEnd = sent[len(sent)-1].End
	}
	s.settled = upTo
	s.tape.cut(upTo)
	return s.send(r)
}

// remember keeps a job's speech as the lead for the next.
func (s *stream) remember(j *job) {
	if len(j.words) == 0 {
		return
	}
	s.lead = lead{slices.Concat(j.request.Lead, j.request.Audio), slices.Concat(j.request.LeadWords, j.words), j.clip.to}
	if len(s.lead.audio) > maxLead {
		s.lead.audio, s.lead.words = j.request.Audio, j.words
	}
	if len(s.lead.audio) > maxLead {
		s.lead = lead{}
	}
}

func (s *stream) results(words []whisper.Word, clip span, upTo int, kind finality) results {
	r := results{Type: "Results", ChannelIndex: mono, Start: seconds(s.settled), Duration: seconds(upTo - s.settled), finality: kind}
	heard := s.tape.heard()
	r.Channel.Alternatives[0] = newAlternative(words, clip.from, span{max(heard.from, s.settled), min(heard.to, upTo)}, s.punctuate)
	r.Metadata = provenanceOf(s.id)
	return r
}
