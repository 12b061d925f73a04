package app

import (
	"sync"
	"time"

	"voiced/telephony"
)

const defaultMaxCalls = 300

// seats counts a node's calls against its cap, and lets it drain.
type seats struct {
	limit int

	mu       sync.Mutex
	taken    int
	draining bool
	calls    sync.WaitGroup
}

// refusal says why a call would get no seat now.
func (s *seats) refusal() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refusalLocked()
}

func (s *seats) refusalLocked() error {
	switch {
	case s.draining:
		return telephony.ErrDraining
	case s.taken >= s.limit:
		return telephony.ErrFull
	}
	return nil
}

// take seats a call. Unless it fails, leave must follow.
func (s *seats) take() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.refusalLocked()
	if err == nil {
		s.taken++
		s.calls.Add(1)
	}
	return err
}

func (s *seats) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.taken--
	s.calls.Done()
}

// drain seats no more calls, and waits for the others to end, up to a limit or until hurry closes.
func (s *seats) drain(limit time.Duration, hurry <-chan struct{}) {
	s.mu.Lock()
	s.draining = true
	s.mu.Unlock()
	empty := make(chan struct{})
	go func() {
		s.calls.Wait()
		close(empty)
	}()
	select {
	case <-empty:
	case <-hurry:
	case <-time.After(limit):
	}
}
