// Package escpos speaks to receipt printers: it sets text in their commands
// and code pages, and sends it over TCP with a check of their status before
// and after. It knows nothing of orders.
package escpos

import (
	"bytes"
	"strings"
)

// Style is how a line is set.
type Style struct {
	// Width and Height multiply a character's size, up to 8. Zero is 1.
	Width, Height int
	Bold, Centred bool
}

// Paper collects the commands of one print. Text reaches it only through its
// code page, so no text can hold a command.
type Paper struct {
	columns int
	page    CodePage
	style   Style
	data    []byte
}

// NewPaper starts a print on a printer with so many characters to a line.
func NewPaper(columns int, page CodePage) *Paper {
	return &Paper{columns: columns, page: page, style: Style{Width: 1, Height: 1}, data: []byte{0x1B, '@', 0x1B, 't', page.number}}
}

// Line prints text, broken between words.
func (p *Paper) Line(s Style, text string) { p.Row(s, "", text, "") }

// Row prints text after a lead, under which its later lines are indented, and
// with a figure at the right of its first line.
func (p *Paper) Row(s Style, lead, text, figure string) {
	p.set(s)
	width := p.columns / p.style.Width
	left, right := p.page.encode(lead), p.page.encode(figure)
	left = left[:min(len(left), width/2)]
	room := width - len(left)
	if len(right) > room/2 { // It gets a line of its own.
		p.Row(s, lead, text, "")
		for _, line := range wrap(right, width) {
			p.print(spaces(width-len(line)), line)
		}
		return
	}
	if len(right) > 0 {
		room -= len(right) + 1
	}
	for i, line := range wrap(p.page.encode(text), room) {
		switch {
		case i > 0:
			p.print(spaces(len(left)), line)
		case len(right) > 0:
			p.print(left, line, spaces(room-len(line)+1), right)
		default:
			p.print(left, line)
		}
	}
}

// Rule prints a line of one character across the paper.
func (p *Paper) Rule(c rune) { p.Line(Style{}, strings.Repeat(string(c), p.columns)) }

// End feeds the print clear of the printer, and returns all its bytes.
func (p *Paper) End(cut bool) []byte {
	p.set(Style{})
	if cut {
		return append(p.data, 0x1B, 'd', 2, 0x1D, 'V', 'B', 0)
	}
	return append(p.data, 0x1B, 'd', 6)
}

func (p *Paper) print(parts ...[]byte) {
	p.data = append(append(p.data, bytes.Join(parts, nil)...), '\n')
}

func (p *Paper) set(s Style) {
	s.Width, s.Height = min(max(s.Width, 1), 8), min(max(s.Height, 1), 8)
	if s.Width != p.style.Width || s.Height != p.style.Height {
		p.data = append(p.data, 0x1D, '!', byte((s.Width-1)<<4|(s.Height-1)))
	}
	if s.Bold != p.style.Bold {
		p.data = append(p.data, 0x1B, 'E', bit(s.Bold))
	}
	if s.Centred != p.style.Centred {
		p.data = append(p.data, 0x1B, 'a', bit(s.Centred))
	}
	p.style = s
}

func bit(on bool) byte {
	if on {
		return 1
	}
	return 0
}

func spaces(n int) []byte { return bytes.Repeat([]byte{' '}, n) }

// wrap breaks encoded text between words, and within one that is longer than a line. It gives at least one line.
func wrap(text []byte, width int) [][]byte {
	lines := [][]byte{nil}
	for word := range bytes.SplitSeq(text, []byte{' '}) {
		for len(word) > 0 {
			last := &lines[len(lines)-1]
			switch {
			case len(*last) == 0:
				n := min(len(word), max(width, 1))
				*last, word = bytes.Clone(word[:n]), word[n:]
			case len(*last)+1+len(word) <= width:
				*last, word = append(append(*last, ' '), word...), nil
			default:
				lines = append(lines, nil)
			}
		}
	}
	return lines
}
