package console

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"voiced/internal/audio"
	"voiced/internal/phone"
	"voiced/telephony"
)

// print writes one line of the conversation, after the speaker's name.
func (c *Console) print(who, format string, args ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fmt.Fprintf(c.out, "%-7s%s\n", who, fmt.Sprintf(format, args...))
}

// Caption prints a caption. It is for phone.Options.OnCaption.
func (c *Console) Caption(caption telephony.Caption) {
	c.mu.Lock()
	typed := c.typed
	c.mu.Unlock()
	switch {
	case caption.Partial:
	case caption.Agent:
		c.print("Agent:", "%s", caption.Text)
	case caption.Text != typed:
		c.print("Heard:", "%s", caption.Text)
	}
}

func (c *Console) printTurn(t turn) {
	c.mu.Lock()
	c.typed = t.text
	c.mu.Unlock()
	if t.audio != nil {
		c.print("You:", "(%s, %.1f s)", t.text, audio.Duration(len(t.audio)).Seconds())
	} else if !c.live || !c.terminal {
		c.print("You:", "%s", t.text)
	}
}

func (c *Console) printReply(r phone.Reply) {
	if r.Text == "" {
		c.print("Agent:", "(%.1f s of audio)", audio.Duration(len(r.Audio)).Seconds())
	}
	if r.Gap > 0 {
		c.print("", "gap %d ms", r.Gap.Milliseconds())
	}
}

// summary runs after the call, when nothing else prints.
func (c *Console) summary(cart *telephony.Cart, ending phone.Ending) {
	var b strings.Builder
	if ending.Dialled != "" {
		fmt.Fprintf(&b, "Transferred to %s.\n", ending.Dialled)
	}
	if cart != nil && len(cart.Lines) > 0 {
		for _, line := range cart.Lines {
			fmt.Fprintf(&b, "%2d x %-32s %8s\n", line.Quantity, line.Name, line.Price)
			for _, d := range line.Details {
				fmt.Fprintf(&b, "       %s%s\n", strings.Repeat("  ", min(max(d.Depth, 0), 8)), d.Text)
			}
		}
		for _, charge := range cart.Charges {
			fmt.Fprintf(&b, "%-37s %8s\n", charge.Name, charge.Amount)
		}
		fmt.Fprintf(&b, "%-37s %8s %s\n", "Total", cart.Total, cart.Currency)
		switch {
		case cart.Number != 0:
			fmt.Fprintf(&b, "Order number %d.\n", cart.Number)
		case cart.Pending:
			b.WriteString("This order waits for a manager's approval, or for payment.\n")
		default:
			b.WriteString("This cart was not placed.\n")
		}
	}
	if n := len(c.gaps); n > 0 {
		fmt.Fprintf(&b, "Median gap %d ms, of %d timed.\n", median(c.gaps).Milliseconds(), n)
	}
	if b.Len() > 0 {
		fmt.Fprint(c.out, "\n", b.String())
	}
}

func median(gaps []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(gaps))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
