package escpostest

import (
	"fmt"
	"strings"
)

// Ticket is the paper up to a cut or a tear.
type Ticket []Line

// Line is one printed line.
type Line struct {
	Text string
	// Width and Height multiply a character's size. Margin is the ordinary characters' worth of paper to its left.
	Width, Height, Margin int
	Bold                  bool
}

// Text is the ticket's words, with one space between them.
func (t Ticket) Text() string {
	var words []string
	for _, line := range t {
		words = append(words, strings.Fields(line.Text)...)
	}
	return strings.Join(words, " ")
}

// String draws the paper. Wide characters are spaced out, and the left edge has each line's height and a B for bold.
func (t Ticket) String() string {
	var b strings.Builder
	for _, line := range t {
		bold := map[bool]string{true: "B", false: " "}[line.Bold]
		text := strings.Join(strings.Split(line.Text, ""), strings.Repeat(" ", line.Width-1))
		b.WriteString(strings.TrimRight(fmt.Sprintf("%d%s|%*s%s", line.Height, bold, line.Margin, "", text), " ") + "\n")
	}
	return b.String()
}
