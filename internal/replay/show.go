package replay

import (
	"fmt"
	"io"
	"strings"

	"voiced/order"
)

// Show writes a call out step by step.
func Show(w io.Writer, records []order.Record) error {
	var b strings.Builder
	for _, r := range records {
		fmt.Fprintf(&b, "%d  %s  %s by %s  (menu %s, policy %d, machine %d)\n", r.Seq, r.Input.At.UTC().Format("2006-01-02 15:04:05.000Z"),
			r.Input.Kind, r.Actor, r.MenuVersion, r.PolicyVersion, r.MachineVersion)
		showText(&b, "heard", r.Input.Words)
		if r.Input.Model.Name != "" {
			fmt.Fprintf(&b, "   model   %s\n", encode(r.Input.Model))
		}
		for _, intent := range r.Input.Intents {
			fmt.Fprintf(&b, "   intent  %s\n", encode(intent))
		}
		for _, event := range r.Events {
			fmt.Fprintf(&b, "   event   %s\n", encode(event))
		}
		showText(&b, "said", r.Reply)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// showText quotes, so that a caller's words cannot drive the terminal.
func showText(b *strings.Builder, label string, p order.Private) {
	switch {
	case p.Text != "":
		fmt.Fprintf(b, "   %-7s %q\n", label, p.Text)
	case p.Ref != "":
		fmt.Fprintf(b, "   %-7s (erased)\n", label)
	}
}
