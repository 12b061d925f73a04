package call

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"time"

	"voiced/internal/audio"
	"voiced/internal/failover"
	"voiced/stt"
)

const (
	// The ear gives up after so many connections in a row have failed, or so long without one.
	maxRedials = 4
	maxOutage  = 5 * time.Second
	// A connection that lasted this long worked, even if nobody spoke.
	provenAfter = 10 * time.Second
	maxTape     = 60 * audio.Rate
	// spareTape is the room that is kept once a long turn is over.
	spareTape = 10 * audio.Rate
	// quietBatch is just under the longest frame that vendors advise.
	quietBatch  = 240 * time.Millisecond
	speechBatch = 80 * time.Millisecond
)

// ear keeps a recogniser listening to the call. It holds the audio that has no
// final yet, and gives it to a new connection if one fails. Its methods never wait.
type ear struct {
	recognizer stt.Recognizer
	keyTerms   []string
	// results has times as positions. One with an error is the last.
	results chan result
	wake    chan struct{}

	mu sync.Mutex
	// Offsets are in bytes since the call began.
	tape       bytes.Buffer
	tapeStart  int
	sent, keep int // audio before both is dropped
	flushAt    int
	epoch      int // counts restarts
	hangUp     context.CancelCauseFunc
}

type result struct {
	stt.Event
	epoch int
	err   error
}

func newEar(recognizer stt.Recognizer, keyTerms []string) *ear {
	return &ear{
		recognizer: recognizer, keyTerms: keyTerms,
		results: make(chan result), wake: make(chan struct{}, 1), hangUp: func(error) {},
	}
}

func (e *ear) change(do func()) {
	e.mu.Lock()
	do()
	e.mu.Unlock()
	e.wakeSender()
}

func (e *ear) wakeSender() {
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

// hear adds audio. No replay will need what came before the position keep.
// It is sent once there is a batch of it, as a write costs more than all else that a frame needs.
func (e *ear) hear(frame []byte, keep, batch time.Duration) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.tape.Write(frame)
	end := e.tapeStart + e.tape.Len()
	e.keep = max(e.keep, audio.Bytes(keep), end-maxTape/2)
	if end-e.sent > maxTape {
		e.sent = e.keep
		e.drop(failover.ErrMute)
	}
	if n := min(e.keep, e.sent) - e.tapeStart; n > 0 {
		e.tape.Next(n)
		if e.tapeStart += n; e.tape.Cap() > max(4*e.tape.Len(), spareTape) {
			e.tape = *bytes.NewBuffer(bytes.Clone(e.tape.Bytes()))
		}
	}
	if end-e.sent >= audio.Bytes(batch) {
		e.wakeSender()
	}
}

func (e *ear) finalize() { e.change(func() { e.flushAt = e.tapeStart + e.tape.Len() }) }

// restart replaces the connection with one that starts no earlier than a position.
// The old one's context ends with the cause.
func (e *ear) restart(from time.Duration, cause error) {
	e.change(func() {
		e.keep = max(e.keep, audio.Bytes(from))
		e.drop(cause)
	})
}

func (e *ear) drop(cause error) {
	e.epoch++
	e.hangUp(cause)
}

// current says that a result is not from before a restart.
func (e *ear) current(r result) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return r.epoch == e.epoch
}

// run connects until ctx ends or it gives up. It tells lost of each connection that it will replace.
func (e *ear) run(ctx context.Context, lost func(error)) {
	failures, downSince := 0, time.Now()
	for ctx.Err() == nil {
		linkCtx, hangUp := context.WithCancelCause(ctx)
		began := time.Now()
		var worked bool
		err := safely(func() (err error) {
			worked, err = e.link(linkCtx, hangUp)
			return err
		})
		dropped := linkCtx.Err() != nil
		hangUp(nil)
		if worked || dropped || time.Since(began) >= provenAfter {
			failures, downSince = 0, time.Now()
		}
		if dropped {
			continue
		}
		if failures++; failures == maxRedials || time.Since(downSince) >= maxOutage {
			select {
			case e.results <- result{err: err}:
			case <-ctx.Done():
			}
			return
		}
		lost(err)
		select {
		case <-time.After(time.Duration(failures*failures) * 50 * time.Millisecond):
		case <-ctx.Done():
		}
	}
}

// link runs one connection, and reports whether it moved the transcript on.
func (e *ear) link(ctx context.Context, hangUp context.CancelCauseFunc) (worked bool, err error) {
	e.mu.Lock()
	start, epoch := min(e.keep, e.tapeStart+e.tape.Len()), e.epoch
	e.sent, e.hangUp = start, hangUp
	e.mu.Unlock()

	stream, err := e.recognizer.Open(ctx, stt.Options{KeyTerms: e.keyTerms})
	if err != nil {
		return false, err
	}
	sendCtx, stop := context.WithCancel(ctx)
	sendErr := make(chan error, 1)
	go func() {
		sendErr <- safely(func() error {
			defer stream.Close()
			return e.send(sendCtx, stream, epoch)
		})
	}()
	defer func() {
		stop()
		_ = stream.Close()
		err = errors.Join(err, <-sendErr)
	}()
	for {
		event, err := stream.Recv()
		if err != nil {
			return worked, err
		}
		event = shift(event, audio.Duration(start))
		select {
		case e.results <- result{Event: event, epoch: epoch}:
		case <-ctx.Done():
			return worked, ctx.Err()
		}
		if end := audio.Bytes(event.End); event.Kind == stt.Final && end > start {
			worked = true
			e.mu.Lock()
			if e.epoch == epoch {
				e.keep = max(e.keep, min(end, e.sent))
			}
			e.mu.Unlock()
		}
	}
}

func (e *ear) send(ctx context.Context, stream stt.Stream, epoch int) error {
	var chunk []byte
	for flushed := 0; ; {
		e.mu.Lock()
		if e.epoch != epoch {
			e.mu.Unlock()
			return nil
		}
		chunk = append(chunk[:0], e.tape.Bytes()[e.sent-e.tapeStart:]...) // the tape moves once the lock is gone
		flush := e.flushAt > max(flushed, e.keep)
		if flush {
			flushed, chunk = e.flushAt, chunk[:max(e.flushAt-e.sent, 0)]
		}
		e.sent += len(chunk)
		e.mu.Unlock()

		if len(chunk) > 0 {
			if err := stream.Send(chunk); err != nil {
				return err
			}
		}
		if flush {
			if err := stream.Finalize(); err != nil {
				return err
			}
			continue
		}
		select {
		case <-e.wake:
		case <-ctx.Done():
			return nil
		}
	}
}

func shift(event stt.Event, by time.Duration) stt.Event {
	event.Start, event.End = event.Start+by, event.End+by
	words := make([]stt.Word, len(event.Words))
	for i, w := range event.Words {
		words[i] = stt.Word{Text: w.Text, Start: w.Start + by, End: w.End + by}
	}
	event.Words = words
	return event
}
