// Package escpostest is a stand-in for an ESC/POS printer on TCP. It follows
// Epson's documented commands, fails the test on any other or on a line that
// is too wide, and keeps the paper as text. It shares no code with package escpos.
package escpostest

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"
)

// State is how a printer is. The zero value is ready.
type State struct {
	CoverOpen, PaperOut, PaperLow, Jammed, Offline bool
	// Silent answers nothing, and HangsUp drops each connection.
	Silent, HangsUp bool
}

// Printer serves one connection at a time on a loopback port.
type Printer struct {
	// Address is its host and port.
	Address string

	t       testing.TB
	columns int
	printed chan Ticket

	mu      sync.Mutex
	state   State
	next    *State
	conn    net.Conn
	tickets []Ticket
}

// New starts a printer with so many characters to a line: 32 on 58 mm paper, 42 or 48 on 80 mm.
func New(t testing.TB, columns int) *Printer {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := &Printer{Address: listener.Addr().String(), t: t, columns: columns, printed: make(chan Ticket, 1000)}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			p.serve(conn)
		}
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		p.mu.Lock()
		if p.state.HangsUp = true; p.conn != nil {
			_ = p.conn.Close()
		}
		p.mu.Unlock()
		<-done
	})
	return p
}

// Set changes the printer's state.
func (p *Printer) Set(s State) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state = s
}

// SetAfterTicket changes it at the end of the next ticket.
func (p *Printer) SetAfterTicket(s State) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.next = &s
}

// Tickets returns all that have been printed.
func (p *Printer) Tickets() []Ticket {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.tickets)
}

// Await returns the next ticket that it has not yet returned, once that is printed.
func (p *Printer) Await() Ticket {
	p.t.Helper()
	select {
	case ticket := <-p.printed:
		return ticket
	case <-time.After(time.Minute):
		p.t.Fatal("nothing was printed")
		return nil
	}
}

func (p *Printer) now() State {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
}

func (p *Printer) serve(conn net.Conn) {
	defer conn.Close()
	p.mu.Lock()
	p.conn = conn
	p.mu.Unlock()
	h := head{in: bufio.NewReader(conn), columns: p.columns}
	h.reply = func(b ...byte) {
		if s := p.now(); !s.Silent {
			_, _ = conn.Write(b)
		}
	}
	h.state = p.now
	h.tear = func(ticket Ticket) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.tickets = append(p.tickets, ticket); p.next != nil {
			p.state, p.next = *p.next, nil
		}
		select {
		case p.printed <- ticket:
		default:
		}
	}
	for !p.now().HangsUp {
		if err := h.step(); errors.Is(err, errRefused) {
			p.t.Error(err)
			return
		} else if err != nil {
			return
		}
	}
}

// Read returns the tickets that some bytes print, or what a printer would not accept in them.
func Read(data []byte, columns int) (tickets []Ticket, err error) {
	h := head{
		in: bufio.NewReader(strings.NewReader(string(data))), columns: columns,
		reply: func(...byte) { err = fmt.Errorf("%w a request for status within a print", errRefused) },
		state: func() State { return State{} }, tear: func(t Ticket) { tickets = append(tickets, t) },
	}
	for err == nil {
		if stepErr := h.step(); stepErr != nil {
			err = stepErr
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	} else if len(h.ticket)+len(h.text) > 0 {
		return nil, fmt.Errorf("%w a print that is left in the printer", errRefused)
	}
	return tickets, nil
}

var errRefused = errors.New("the printer refuses")

var codePages = map[byte]*charmap.Charmap{0: charmap.CodePage437, 2: charmap.CodePage850, 16: charmap.Windows1252, 19: charmap.CodePage858}
