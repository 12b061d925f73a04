package doctor

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"voiced/internal/twilioapi"
)

// number checks where Twilio takes the calls to one of a branch's numbers.
func (d *doctor) number(ctx context.Context, b *examined, number string) Report {
	var n twilioapi.Number
	var owned bool
	voice := d.check(ctx, b.ID+": "+number, func(ctx context.Context) Result {
		if b.twilio == nil {
			return skipped("its voice URL cannot be read without the Twilio account", "Add a receiver of kind sms to have it checked, or see in Twilio's console that it is "+d.voiceURL()+".")
		}
		var err error
		if n, owned, err = b.twilio.Number(ctx, number); err != nil {
			return skipped("Twilio did not give its settings: "+err.Error(), "Fix the receiver that sends texts first.")
		} else if !owned {
			return warning("the branch's Twilio account does not have this number", "If it comes by SIP or from another account, check it there. Otherwise correct it with "+b.command("branch set --number NUMBER")+".")
		}
		return d.judgeNumber(b.twilio, n)
	})
	if !owned || n.Trunk+n.Application != "" {
		return Report{voice}
	}
	b.fallbacksRead.Store(true)
	return Report{voice, d.check(ctx, voice.Name+" fallback", func(ctx context.Context) Result {
		if n.FallbackURL == "" {
			return warning("it has no fallback URL, so callers hear an error while no node answers", hostFallback)
		}
		// An owner sets this address, as they do a receiver's.
		return d.fallback(ctx, d.courier.Guard.Dial, n.FallbackMethod, n.FallbackURL, b.twilio, b.Numbers)
	})}
}

func (d *doctor) voiceURL() string {
	u, err := url.Parse(d.PublicURL)
	if err != nil || u.Host == "" {
		return voicePath + " at the public URL"
	}
	return u.Scheme + "://" + u.Host + strings.TrimRight(u.Path, "/") + voicePath
}

func (d *doctor) judgeNumber(account *twilioapi.Account, n twilioapi.Number) Result {
	fix := fmt.Sprintf(`In Twilio's console, set the number's "A call comes in" to a webhook, HTTP POST, at %s.`, d.voiceURL())
	has, err := url.Parse(n.VoiceURL)
	want, _ := url.Parse(d.voiceURL())
	switch {
	case n.Trunk != "" && d.takesSIP():
		return skipped("its calls go to a SIP trunk", "See in Twilio's console that the trunk's origination URI is this server.")
	case n.Trunk != "":
		return failed("its calls go to a SIP trunk, and SIP is off here", fix)
	case n.Application != "":
		return warning("its calls go to a TwiML App, whose URL is not checked", fix)
	case err != nil || has.Host == "":
		return failed("it has no voice URL", fix)
	case want == nil || want.Host == "":
		return skipped("its calls go to "+has.Host+", and there is no public URL to compare", "Set VOICED_PUBLIC_URL.")
	case origin(has) != origin(want):
		return failed("its calls go to "+has.Scheme+"://"+has.Host, fix)
	case has.Path != want.Path: // which is not shown, as it may serve as a password
		return failed("its calls go to another path of this server", fix)
	case n.VoiceMethod != http.MethodPost:
		return failed("its voice URL is not asked with POST", fix)
	case d.TwilioAuthToken == "":
		return skipped("Twilio sends its calls here, but there is no auth token to compare with its account's", giveToken)
	case !account.HasToken(d.TwilioAuthToken):
		return failed("its account's auth token is not VOICED_TWILIO_AUTH_TOKEN, so its calls are refused", setToken)
	}
	return ok("Twilio sends its calls here")
}

func origin(u *url.URL) string {
	return u.Scheme + "://" + strings.ToLower(u.Hostname()) + ":" + cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
}
