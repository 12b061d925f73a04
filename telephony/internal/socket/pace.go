package socket

import (
	"bufio"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// idleReadEvery is short enough that an interruption is noticed before it has lasted long enough to count.
const idleReadEvery = 80 * time.Millisecond

// pacedConn reads several frames at a time while nothing hangs on any one of
// them. Waking up for each is the largest cost of a call.
type pacedConn struct {
	net.Conn
	idle  atomic.Bool
	rouse chan struct{}

	// Read's own.
	emptiedAt time.Time // zero if there may be more to read
	timer     *time.Timer
}

func (c *pacedConn) Read(p []byte) (int, error) {
	if c.idle.Load() {
		c.rest()
	}
	n, err := c.Conn.Read(p)
	if c.emptiedAt = (time.Time{}); n < len(p) {
		c.emptiedAt = time.Now()
	}
	return n, err
}

func (c *pacedConn) rest() {
	left := idleReadEvery - time.Since(c.emptiedAt)
	if left <= 0 {
		return
	}
	if c.timer == nil {
		c.timer = time.NewTimer(left)
	} else {
		c.timer.Reset(left)
	}
	select {
	case <-c.timer.C:
	case <-c.rouse:
	}
}

// Idle lets the line deliver its events up to 80 ms late, or stops it doing so.
func (l *Line) Idle(idle bool) { l.conn.paced.setIdle(idle) }

func (c *pacedConn) setIdle(idle bool) {
	if c.idle.Swap(idle) && !idle {
		select {
		case c.rouse <- struct{}{}:
		default:
		}
	}
}

// pacing gives the WebSocket a pacedConn when it takes the connection over.
type pacing struct {
	http.ResponseWriter
	conn *pacedConn
}

func (p pacing) Hijack() (_ net.Conn, rw *bufio.ReadWriter, err error) {
	p.conn.Conn, rw, err = http.NewResponseController(p.ResponseWriter).Hijack()
	return p.conn, rw, err
}
