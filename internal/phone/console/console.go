// Package console holds one call from a command line: it takes the caller's
// turns from arguments or standard input, and prints the conversation.
package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"voiced/internal/phone"
)

// replyTimeout allows for the read-back of a long order, in real time.
const replyTimeout = 2 * time.Minute

// Console is one call's input and output.
type Console struct {
	in       *os.File
	terminal bool
	script   []turn
	// live means that the turns come from in, during the call.
	live bool

	greeted  bool
	answered int
	gaps     []time.Duration

	mu    sync.Mutex
	out   io.Writer
	typed string // The last typed turn, whose caption would only repeat it.
}

// New returns a Console. Load comes next.
func New(in *os.File, out io.Writer) *Console {
	return &Console{in: in, out: out, terminal: term.IsTerminal(int(in.Fd()))}
}

// Converse takes the turns, hangs up, and prints how the call went.
func (c *Console) Converse(ctx context.Context, call *phone.Call) error {
	err := c.takeTurns(ctx, call)
	call.HangUp()
	ending, lineErr := call.Wait(context.WithoutCancel(ctx))
	c.summary(call.Cart(), ending)
	switch {
	case lineErr != nil:
		return lineErr
	case ending.Said != "":
		// The carrier's own voice speaks only when the server could not.
		return fmt.Errorf("the server did not take or finish the call, and the caller heard: %q", ending.Said)
	case ctx.Err() != nil && c.live && c.terminal:
		return nil // Ctrl-C is one way to hang up.
	case !errors.Is(err, phone.ErrEnded):
		return err
	case ending.Dialled != "":
		return nil
	case !c.greeted:
		return errors.New("the server hung up before the end of its greeting")
	}
	// A goodbye may come before the last turns, once the order is placed. Only
	// the browser line, where the call has no ID, shows whether it was.
	if cart := call.Cart(); cart != nil && cart.Number != 0 || call.ID() != "" && c.answered > 0 {
		c.print("", "The server hung up before turn %d was answered.", c.answered+1)
		return nil
	}
	return fmt.Errorf("the server hung up before turn %d was answered", c.answered+1)
}

func (c *Console) takeTurns(ctx context.Context, call *phone.Call) error {
	if err := c.reply(ctx, call); err != nil {
		return err
	}
	c.greeted = true
	if c.live {
		return c.takeLiveTurns(ctx, call)
	}
	for _, t := range c.script {
		if err := c.take(ctx, call, t); err != nil {
			return err
		}
	}
	return nil
}

func (c *Console) takeLiveTurns(ctx context.Context, call *phone.Call) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if c.terminal {
		c.print("", "(Type a turn, or a WAV file's path. Ctrl-D hangs up.)")
	}
	for turns := c.readLive(ctx); ; {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-call.Done():
			return nil
		case t, ok := <-turns:
			if !ok {
				return nil
			}
			if t.err != nil && c.terminal {
				c.print("", "%v", t.err) // A slip of the finger does not cost the call.
			} else if err := c.take(ctx, call, t); err != nil {
				return err
			}
		}
	}
}

func (c *Console) take(ctx context.Context, call *phone.Call, t turn) error {
	if t.err != nil {
		return t.err
	}
	c.printTurn(t)
	var err error
	if t.audio == nil {
		err = call.Type(t.text)
	} else {
		err = call.Say(ctx, t.audio)
	}
	// A goodbye may have played in the silence at the end of a file.
	if err == nil || errors.Is(err, phone.ErrEnded) {
		err = c.reply(ctx, call)
	}
	if err == nil {
		c.answered++
	}
	return err
}

func (c *Console) reply(ctx context.Context, call *phone.Call) error {
	ctx, cancel := context.WithTimeoutCause(ctx, replyTimeout, fmt.Errorf("the server finished no reply in %v", replyTimeout))
	defer cancel()
	reply, err := call.Reply(ctx)
	if err != nil {
		return err
	}
	if reply.Gap > 0 {
		c.gaps = append(c.gaps, reply.Gap)
	}
	c.printReply(reply)
	return nil
}
