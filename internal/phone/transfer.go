package phone

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// transfer runs a Dial, and then its action.
func (t *carrier) transfer(ctx context.Context, v verb) (err error) {
	callee, opts := v.callee(), &t.call.opts
	t.call.ending.Dialled = strings.TrimSpace(callee.Text)
	if opts.OnDial != nil {
		opts.OnDial(t.call.ending.Dialled)
	}
	status, joined := cmp.Or(opts.DialStatus, "completed"), false
	if status == "completed" || status == "voicemail" {
		if joined, err = t.screen(ctx, callee.URL, status == "completed"); err != nil {
			return err
		}
		status = "completed" // Voicemail counts as answered.
	}
	if v.Action == "" {
		return nil
	}
	return t.fetch(ctx, v.Action, url.Values{"CallStatus": {"in-progress"}, "DialCallStatus": {status}, "DialBridged": {strconv.FormatBool(joined)}})
}

// screen runs TwiML for whoever answered, and reports whether they are then
// joined to the caller. Only a person presses a key.
func (t *carrier) screen(ctx context.Context, target string, person bool) (joined bool, err error) {
	if target == "" {
		return true, nil
	}
	leg := url.Values{
		"CallSid": {newSid("CA")}, "ParentCallSid": {t.call.id}, "CallStatus": {"in-progress"},
		"Direction": {"outbound-dial"}, "To": {t.call.ending.Dialled},
	}
	verbs, err := t.ask(ctx, target, leg)
	for err == nil && len(verbs) > 0 {
		v := verbs[0]
		verbs = verbs[1:]
		switch name := v.XMLName.Local; {
		case name == "Hangup":
			return false, nil
		case name == "Gather" && person:
			leg.Set("Digits", "1")
			verbs, err = t.ask(ctx, cmp.Or(v.Action, target), leg)
		case name != "Gather" && name != "Say":
			err = fmt.Errorf("bad TwiML: <%s> cannot run for the person called", name)
		}
	}
	return err == nil, err
}
