package twilio

import (
	"sync"
	"time"
)

// ending is how a stream ended. The zero value is a failure.
type ending struct {
	// deliberate means that the call's handler ended it.
	deliberate bool
	// transferTo is the number to put the caller through to, if any.
	transferTo string
}

// streams remembers the streams that this node has run, so that a token works
// once and an action can be answered, both with the database down.
type streams struct {
	mu      sync.Mutex
	endings map[streamKey]ending
}

type streamKey struct{ callSid, stream string }

// claim reports whether the stream is new. If it is, release must follow.
func (s *streams) claim(key streamKey) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, used := s.endings[key]; used {
		return false
	}
	if s.endings == nil {
		s.endings = map[streamKey]ending{}
	}
	s.endings[key] = ending{}
	return true
}

func (s *streams) setEnding(key streamKey, e ending) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endings[key] = e
}

func (s *streams) ending(key streamKey) ending {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.endings[key]
}

// release forgets the stream once its token has expired, even if it came from a
// node whose clock is ahead, and Twilio has stopped asking for its action.
func (s *streams) release(key streamKey, expires time.Time) {
	time.AfterFunc(max(time.Until(expires), 0)+time.Minute, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.endings, key)
	})
}
