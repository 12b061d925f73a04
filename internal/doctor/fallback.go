package doctor

import (
	"context"
	"encoding/xml"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/twilioapi"
)

const hostFallback = `Make a TwiML Bin that holds <Response><Dial>the staff number</Dial></Response>, and set it as the number's "Primary handler fails" in Twilio's console.`

// givenFallback checks Config.FallbackURL, once the branches have been.
func (d *doctor) givenFallback(ctx context.Context, branches []*examined) Report {
	const name = "fallback URL"
	if d.FallbackURL == "" {
		if slices.ContainsFunc(branches, func(b *examined) bool { return b.fallbacksRead.Load() }) {
			return nil
		}
		return Report{skipped("none is known", "Name the one that Twilio has with --fallback-url. A branch's receiver of kind sms lets it be read from Twilio.").of(name)}
	}
	var account *twilioapi.Account
	var numbers []string
	for _, b := range branches {
		if numbers = append(numbers, b.Numbers...); b.twilio != nil && b.twilio.HasToken(d.TwilioAuthToken) {
			account = b.twilio
		}
	}
	return Report{d.check(ctx, name, func(ctx context.Context) Result {
		return d.fallback(ctx, nil, http.MethodPost, d.FallbackURL, account, numbers)
	})}
}

// fallback asks a URL for its TwiML, as the account if there is one. The request names no call, so it starts none.
// Only the URL's host is shown, since the rest may serve as a password.
func (d *doctor) fallback(ctx context.Context, dial twilioapi.Dialer, method, raw string, account *twilioapi.Account, agentNumbers []string) Result {
	u, err := url.Parse(raw)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" {
		return failed("it is not an http or https URL", hostFallback)
	}
	sameHost := failed(u.Host+" is this server's own host, so it goes down with it", hostFallback)
	if public, err := url.Parse(d.PublicURL); err == nil && strings.EqualFold(public.Hostname(), u.Hostname()) {
		return sameHost
	}
	u.Fragment = ""
	form, signature := url.Values{"CallStatus": {"ringing"}}, ""
	if account != nil {
		form.Set("AccountSid", account.SID())
	}
	if method == http.MethodGet {
		u.RawQuery, form = strings.TrimPrefix(u.RawQuery+"&"+form.Encode(), "&"), nil
	} else {
		method = http.MethodPost
	}
	if signed := *u; account != nil {
		signed.User = nil
		signature = account.SignForm(signed.String(), form)
	}
	a, err := d.ask(ctx, dial, method, u.String(), form, signature)
	switch {
	case err != nil:
		return failed(u.Host+": "+d.cause(err), hostFallback)
	case d.ours(a):
		return sameHost
	case a.header.Get(app.InstallationHeader) != "":
		return skipped(u.Host+" is another voiced, which answers only a real call", "Run the doctor with that installation's settings.")
	case account == nil && (a.status == http.StatusUnauthorized || a.status == http.StatusForbidden):
		return warning(fmt.Sprintf("%s answers %v, as a TwiML Bin does to all but its Twilio account", u.Host, a), "Give a branch a receiver of kind sms, so that the request can be signed.")
	case a.status/100 == 3:
		return warning(u.Host+" redirects, which Twilio follows and this check does not", "Use the URL that it redirects to.")
	case a.status != http.StatusOK:
		return failed(fmt.Sprintf("%s answers %v", u.Host, a), hostFallback)
	}
	r := judgeTwiML(a, agentNumbers)
	r.Found = u.Host + " " + r.Found
	return r
}

type verb struct {
	XMLName xml.Name
	Text    string `xml:",chardata"`
	Within  []verb `xml:",any"`
}

var verbs = []string{"Connect", "Dial", "Echo", "Enqueue", "Gather", "Hangup", "Leave", "Pause", "Pay", "Play", "Record", "Redirect", "Refer", "Reject", "Say", "Sms", "Start", "Stop"}

func judgeTwiML(a answer, agentNumbers []string) Result {
	var root verb
	media, _, _ := mime.ParseMediaType(a.header.Get("Content-Type"))
	switch {
	case len(a.body) > maxAnswer:
		return failed("answers with more than the 64 KiB that Twilio reads", hostFallback)
	case xml.Unmarshal([]byte(a.body), &root) != nil || root.XMLName.Local != "Response":
		return failed("does not answer with TwiML", hostFallback)
	case media != "text/xml" && media != "application/xml" && media != "text/html":
		return failed("answers with TwiML, but does not call it XML", "Serve it with Content-Type: text/xml.")
	}
	goesOn := false
	for _, v := range root.Within {
		name := v.XMLName.Local
		if !slices.Contains(verbs, name) {
			return failed(fmt.Sprintf("answers with <%.30s>, which is not a verb of TwiML", name), "Correct it: verbs start with a capital, as in <Dial>.")
		}
		if name == "Dial" && strings.TrimSpace(v.Text) == "" && len(v.Within) == 0 {
			return failed("answers with a <Dial> that has no number", hostFallback)
		}
		for _, target := range append(v.Within, v) {
			if number, _ := branch.E164(strings.TrimSpace(target.Text), ""); name == "Dial" && slices.Contains(agentNumbers, number) {
				return failed("dials "+number+", which the agent answers", "Have it dial a number that does not forward to the agent.")
			}
		}
		goesOn = goesOn || slices.Contains([]string{"Connect", "Dial", "Enqueue", "Record", "Redirect", "Refer"}, name)
	}
	if !goesOn {
		return warning("answers with TwiML that puts the caller through to nobody", "Add <Dial>the staff number</Dial> to it.")
	}
	return ok("is another host, and answers with valid TwiML")
}
