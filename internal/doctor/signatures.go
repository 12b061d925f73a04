package doctor

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"voiced/internal/app"
	"voiced/internal/twilioapi"
)

const (
	setToken  = "Set VOICED_TWILIO_AUTH_TOKEN to the auth token in Twilio's console, and restart the server."
	giveToken = "Run the doctor with the server's VOICED_TWILIO_AUTH_TOKEN."
)

func (d *doctor) noToken() Result {
	const found = "VOICED_TWILIO_AUTH_TOKEN is not set, so every Twilio call is refused"
	if d.takesSIP() {
		return warning(found, "If calls come only by SIP, leave it. "+setToken)
	}
	return failed(found, setToken)
}

// signatures posts a webhook with no CallSid, which the server turns away after
// it has checked the signature, and before it records anything.
func (d *doctor) signatures(ctx context.Context, base string) Result {
	const fixProxy = "See that the proxy passes POST " + voicePath + " on unchanged."
	to, form := base+voicePath, url.Values{"Doctor": {rand.Text()}}
	post := func(token string) (answer, error) {
		return d.ask(ctx, nil, http.MethodPost, to, form, twilioapi.SignForm(token, to, form))
	}
	accepted := func(a answer) bool { return a.status == http.StatusBadRequest && strings.HasPrefix(a.body, "CallSid") }
	refused := func(a answer) bool {
		return a.status == http.StatusForbidden && a.header.Get(app.InstallationHeader) != ""
	}

	bad, err := post(rand.Text())
	switch {
	case err != nil:
		return failed(d.cause(err), fixProxy)
	case accepted(bad) && d.AnyNumber != "" && d.PublicURL == "":
		return warning("`voiced dev` with no auth token takes unsigned calls from anyone who can reach it", "Before you open a tunnel to it, set VOICED_TWILIO_AUTH_TOKEN and VOICED_PUBLIC_URL.")
	case accepted(bad):
		return failed("a badly signed webhook is accepted, so anyone can place calls", setToken)
	case !refused(bad):
		return failed(fmt.Sprintf("a badly signed webhook gets %v, and not the server's refusal", bad), fixProxy)
	case strings.Contains(bad.body, "no Twilio auth token"):
		return d.noToken()
	case d.TwilioAuthToken == "":
		return skipped("a badly signed webhook is refused, but there is no auth token here to sign one with", giveToken)
	}
	switch good, err := post(d.TwilioAuthToken); {
	case err != nil:
		return failed(d.cause(err), fixProxy)
	case refused(good):
		return failed("a webhook that is signed for "+to+" is refused",
			"Restart the server with this VOICED_TWILIO_AUTH_TOKEN and VOICED_PUBLIC_URL, and have the proxy pass X-Twilio-Signature. The log's `request refused` has the URL that it expects.")
	case !accepted(good):
		return failed(fmt.Sprintf("a signed webhook gets %v", good), fixProxy)
	}
	return ok("a signed webhook is accepted, and a badly signed one is refused")
}
