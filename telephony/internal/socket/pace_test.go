package socket

import (
	"net"
	"testing"
	"testing/synctest"
	"time"
)

// trickle always has a few bytes.
type trickle struct{ net.Conn }

func (trickle) Read(p []byte) (int, error) { return copy(p, "abc"), nil }

func TestOnlyAnIdleLineRestsBetweenReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &pacedConn{Conn: trickle{}, rouse: make(chan struct{}, 1)}
		read := func(what string, room int, want time.Duration) {
			t.Helper()
			began := time.Now()
			if _, err := c.Read(make([]byte, room)); err != nil || time.Since(began) != want {
				t.Errorf("%s: waited %v, %v; want %v", what, time.Since(began), err, want)
			}
		}
		read("first", 9, 0)
		read("busy", 9, 0)
		c.setIdle(true)
		read("idle", 3, idleReadEvery)
		read("after a full buffer", 9, 0)
		time.AfterFunc(5*time.Millisecond, func() { c.setIdle(false) })
		read("roused", 9, 5*time.Millisecond)
		read("busy again", 9, 0)
	})
}
