package phone

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/gorilla/websocket"
)

// retryPause is the wait once every node has failed. They are tried for dialTimeout.
const retryPause = 50 * time.Millisecond

// balancer picks the node for each of one call's requests, starting with the first.
type balancer struct {
	nodes   []string
	next    int
	retries bool
	// call, once set, ends the retries by hanging up.
	call *Call
}

func newBalancer(server string, nodes []string) (*balancer, error) {
	if len(nodes) == 0 {
		return &balancer{nodes: []string{server}}, nil
	}
	b := &balancer{retries: true}
	for _, raw := range nodes {
		node, err := serverURL(raw)
		if err != nil {
			return nil, err
		}
		b.nodes = append(b.nodes, node)
	}
	return b, nil
}

func (b *balancer) try(ctx context.Context, send func(node string) error) error {
	giveUp := time.Now().Add(dialTimeout)
	for tries := 1; ; tries++ {
		err := send(b.nodes[b.next%len(b.nodes)])
		b.next++
		if !b.retries || !unavailable(err) || ctx.Err() != nil || time.Now().After(giveUp) {
			return err
		}
		if tries%len(b.nodes) == 0 {
			if b.call != nil && b.call.left() {
				return err
			}
			time.Sleep(retryPause)
		}
	}
}

func (b *balancer) dial(ctx context.Context, path string, header http.Header) (ws *websocket.Conn, err error) {
	err = b.try(ctx, func(node string) (err error) {
		ws, err = dialSocket(ctx, socketURL(node)+path, header)
		return err
	})
	return ws, err
}

// unavailable reports a node that is gone or failing, and not one that refuses.
func unavailable(err error) bool {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		return refusal.Code >= http.StatusInternalServerError
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

func (c *Call) left() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.hungUp
}

// Break is a gap between two of a call's sockets.
type Break struct{ At, Mended time.Time }

// Breaks returns the gaps that the call has come back from. A turn that was
// sent near one may or may not have been heard: the next Reply tells.
func (c *Call) Breaks() []Break {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.breaks), func(b Break) bool { return b.Mended.IsZero() })
}

// BrokeAt returns when the call's socket last closed, or zero.
func (c *Call) BrokeAt() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.breaks) == 0 {
		return time.Time{}
	}
	return c.breaks[len(c.breaks)-1].At
}

// Cut breaks the call's socket, as a failing network would.
func (c *Call) Cut() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.wire != nil {
		_ = c.ws.Close() // The reader finds out.
	}
}
