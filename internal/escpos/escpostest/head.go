package escpostest

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// head carries out commands.
type head struct {
	in      *bufio.Reader
	columns int
	state   func() State
	reply   func(...byte)
	tear    func(Ticket)

	// page is nil until the printer has been initialised.
	page   *charmap.Charmap
	format Line
	text   []rune
	ticket Ticket
}

// tearFeed is the lines between the print head and the edge at which paper is torn.
const tearFeed = 6

// step carries out one command, or takes one character.
func (h *head) step() error {
	b, err := h.in.ReadByte()
	switch {
	case err != nil:
		return err
	case b == 0x10 || b == 0x1B || b == 0x1D:
		return h.command(b)
	case b != '\n' && (b < ' ' || b == 0x7F):
		return fmt.Errorf("%w the byte %02X", errRefused, b)
	case h.page == nil:
		return fmt.Errorf("%w text before ESC @", errRefused)
	case b != '\n':
		h.text = append(h.text, h.page.DecodeByte(b))
		return nil
	}
	line, spare := h.format, h.columns-len(h.text)*h.format.Width
	if line.Text, h.text = string(h.text), nil; spare < 0 {
		return fmt.Errorf("%w %q, which is too wide", errRefused, line.Text)
	}
	line.Margin = spare * h.format.Margin / 2
	h.ticket = append(h.ticket, line)
	return nil
}

// arguments is how many bytes follow each command that the printer knows.
var arguments = map[string]int{"\x10\x04": 1, "\x1B@": 0, "\x1Bt": 1, "\x1BE": 1, "\x1Ba": 1, "\x1Bd": 1, "\x1D!": 1, "\x1DV": 2, "\x1D(": 9}

func (h *head) command(first byte) error {
	second, err := h.in.ReadByte()
	if err != nil {
		return fmt.Errorf("%w half a command", errRefused)
	}
	name := string([]byte{first, second})
	count, known := arguments[name]
	args := make([]byte, count)
	if _, err := io.ReadFull(h.in, args); err != nil || !known || len(h.text) > 0 || !h.run(name, args) {
		return fmt.Errorf("%w the command % X % X after %q", errRefused, name, args, string(h.text))
	}
	return nil
}

// run reports whether the arguments are valid.
func (h *head) run(name string, args []byte) bool {
	switch name {
	case "\x10\x04":
		h.reply(h.state().status(args[0]))
		return 1 <= args[0] && args[0] <= 4
	case "\x1B@":
		h.page, h.format = codePages[0], Line{Width: 1, Height: 1}
	case "\x1Bt":
		h.page = codePages[args[0]]
		return h.page != nil
	case "\x1BE":
		h.format.Bold = args[0] == 1
		return args[0] <= 1
	case "\x1Ba":
		h.format.Margin = int(args[0]) // in halves of what a line leaves spare
		return args[0] <= 2
	case "\x1D!":
		h.format.Width, h.format.Height = int(args[0]>>4)+1, int(args[0]&0x0F)+1
		return args[0]&0x88 == 0
	case "\x1Bd":
		if args[0] >= tearFeed {
			h.end()
		}
	case "\x1DV":
		h.end()
		return args[0] == 'B'
	case "\x1D(":
		if !h.state().stopped() {
			h.reply(append(append([]byte{0x37, 0x22}, args[5:]...), 0)...)
		}
		return string(args[:5]) == "H\x06\x0000" && !strings.ContainsFunc(string(args[5:]), func(r rune) bool { return r < 32 || r > 126 })
	}
	return true
}

func (h *head) end() {
	if len(h.ticket) > 0 {
		h.tear(h.ticket)
	}
	h.ticket = nil
}

func (s State) stopped() bool { return s.CoverOpen || s.PaperOut || s.Jammed || s.Offline }

// status is the reply to DLE EOT n.
func (s State) status(n byte) byte {
	flag := func(on bool, mask byte) byte {
		if on {
			return mask
		}
		return 0
	}
	switch n {
	case 1:
		return 0x16 | flag(s.stopped(), 0x08) // The drawer's pin is high, as on a printer with no drawer.
	case 2:
		return 0x12 | flag(s.CoverOpen, 0x04) | flag(s.PaperOut, 0x20) | flag(s.Jammed, 0x40)
	case 3:
		return 0x12 | flag(s.Jammed, 0x08)
	}
	return 0x12 | flag(s.PaperLow || s.PaperOut, 0x0C) | flag(s.PaperOut, 0x60)
}
