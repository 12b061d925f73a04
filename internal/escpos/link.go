package escpos

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"voiced/internal/egress"
)

// Fault is what is wrong with a printer. It is empty if nothing is.
type Fault string

// The faults. A relay reports them by these names.
const (
	Unreachable Fault = "unreachable"
	// Private is an address that the dialler does not allow.
	Private Fault = "private"
	// Busy is a printer whose turn did not come in time.
	Busy Fault = "busy"
	// Silent took the connection and gave no status, and Stranger gave something else.
	Silent   Fault = "silent"
	Stranger Fault = "stranger"
	// Dropped is a connection that broke.
	Dropped   Fault = "dropped"
	CoverOpen Fault = "cover_open"
	PaperOut  Fault = "paper_out"
	Jammed    Fault = "jammed"
	Broken    Fault = "broken"
	Offline   Fault = "offline"
	// PaperLow alone does not stop a print.
	PaperLow Fault = "paper_low"
)

// Stops reports whether the printer cannot print.
func (f Fault) Stops() bool { return f != "" && f != PaperLow }

// Status says how much a printer is asked.
type Status string

// The ways to ask.
const (
	// StatusOn asks before and after a print. The answer comes ahead of the text that is still to print.
	StatusOn Status = "on"
	// StatusEcho also waits for the printer to say that the print is done, which not all can.
	StatusEcho Status = "echo"
	// StatusOff is for a printer that never answers.
	StatusOff Status = "off"
)

// Link is the way to one printer.
type Link struct {
	// Address is its host and port.
	Address string
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
}

const (
	dialWait   = 3 * time.Second
	statusWait = 2 * time.Second
)

// turns has a channel for each address, since a printer serves one connection at a time.
var turns sync.Map

// Print sends a print, unless the printer is at fault beforehand. If sent is
// false, nothing can have printed. If it is true and the fault Stops, any part may have.
func (l Link) Print(ctx context.Context, data []byte, status Status) (sent bool, fault Fault) {
	fault = l.with(ctx, func(c connection) Fault {
		if status != StatusOff {
			if before := c.status(); before.Stops() {
				return before
			}
		}
		if ctx.Err() != nil {
			return Busy
		}
		c.allow(time.Minute)
		n, err := c.Write(data)
		switch sent = n > 0; {
		case err != nil:
			return Dropped
		case status == StatusOff:
			return ""
		case status == StatusEcho:
			return c.finish()
		}
		return c.status()
	})
	return sent, fault
}

// Check asks how the printer is, and prints nothing. With StatusOff it only connects.
func (l Link) Check(ctx context.Context, status Status) Fault {
	return l.with(ctx, func(c connection) Fault {
		if status == StatusOff {
			return ""
		}
		return c.status()
	})
}

func (l Link) with(ctx context.Context, use func(connection) Fault) Fault {
	stored, _ := turns.LoadOrStore(l.Address, make(chan struct{}, 1))
	turn, _ := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return Busy
	}
	dialling, cancel := context.WithTimeout(ctx, dialWait)
	defer cancel()
	conn, err := l.Dial(dialling, "tcp", l.Address)
	if errors.Is(err, egress.ErrPrivate) {
		return Private
	} else if err != nil {
		return Unreachable
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	return use(connection{conn, ctx})
}

// connection is closed when its context ends.
type connection struct {
	net.Conn
	ctx context.Context
}

func (c connection) allow(wait time.Duration) {
	_ = c.SetDeadline(time.Now().Add(wait)) // If it is closed, the next read or write says so.
}

// The requests of DLE EOT.
const (
	askPrinter = 1
	askOffline = 2
	askError   = 3
	askPaper   = 4
)

func (c connection) ask(request byte) (byte, Fault) {
	c.allow(statusWait)
	reply := make([]byte, 1)
	_, err := c.Write([]byte{0x10, 0x04, request})
	if err == nil {
		_, err = io.ReadFull(c, reply)
	}
	switch {
	case err != nil:
		return 0, c.faultOf(err)
	case reply[0]&0x93 != 0x12:
		return 0, Stranger
	}
	return reply[0], ""
}

func (c connection) faultOf(err error) Fault {
	if errors.Is(err, os.ErrDeadlineExceeded) || c.ctx.Err() != nil {
		return Silent
	}
	return Dropped
}

func (c connection) status() Fault {
	var replies [askPaper + 1]byte
	for _, request := range []byte{askPrinter, askOffline, askPaper} {
		var fault Fault
		if replies[request], fault = c.ask(request); fault != "" {
			return fault
		}
	}
	switch cause, paper := replies[askOffline], replies[askPaper]; {
	case cause&0x04 != 0:
		return CoverOpen
	case cause&0x20 != 0 || paper&0x60 != 0:
		return PaperOut
	case cause&0x40 != 0:
		if detail, _ := c.ask(askError); detail&0x08 != 0 {
			return Jammed
		}
		return Broken
	case replies[askPrinter]&0x08 != 0:
		return Offline
	case paper&0x0C != 0:
		return PaperLow
	}
	return ""
}

// finish waits for the printer to echo a tag, which it does once all before the tag has printed.
func (c connection) finish() Fault {
	tag := []byte(rand.Text()[:4])
	// Time is kept to ask why no echo came.
	wait := 5 * time.Second
	if deadline, ok := c.ctx.Deadline(); ok {
		wait = time.Until(deadline) * 3 / 4
	}
	c.allow(wait)
	echo := make([]byte, 7)
	_, err := c.Write(append([]byte{0x1D, '(', 'H', 6, 0, '0', '0'}, tag...))
	if err == nil {
		_, err = io.ReadFull(c, echo)
	}
	if err == nil && !bytes.Equal(echo, append(append([]byte{0x37, 0x22}, tag...), 0)) {
		return Stranger
	}
	switch after := c.status(); {
	case err == nil && after.Stops(): // It printed, and has just run out or the like.
		return ""
	case err == nil || after.Stops():
		return after
	}
	return c.faultOf(err)
}
