package listen

import (
	"context"
	"errors"
	"sync"

	"voiced/internal/speech/whisper"
)

var errBusy = errors.New("the recogniser has more urgent work")

// scheduler shares the recogniser among streams. A draft runs only while nothing else does, and gives way at once.
type scheduler struct {
	recogniser Recogniser
	slots      chan struct{}

	mu        sync.Mutex
	urgent    int
	stopDraft context.CancelFunc // set while a draft runs
}

func (s *scheduler) transcribe(ctx context.Context, req whisper.Request) ([]whisper.Word, error) {
	if req.Draft {
		return s.draft(ctx, req)
	}
	s.addUrgent(1)
	defer s.addUrgent(-1)
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
		return s.recogniser.Transcribe(ctx, req)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *scheduler) addUrgent(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.urgent += n
	if s.stopDraft != nil {
		s.stopDraft()
	}
}

func (s *scheduler) draft(ctx context.Context, req whisper.Request) ([]whisper.Word, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	if s.urgent > 0 || s.stopDraft != nil {
		s.mu.Unlock()
		return nil, errBusy
	}
	s.stopDraft = cancel
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stopDraft = nil
	}()
	return s.recogniser.Transcribe(ctx, req)
}
