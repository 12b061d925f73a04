package doctor

import (
	"cmp"
	"context"
	"strings"

	"voiced/internal/square"
	"voiced/internal/squarepos"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

// kindWords has, for each kind, what its Check shows when it passes, and where to look when it does not.
var kindWords = map[string]struct{ passed, look string }{
	"webhook":        {"takes a connection", "See that its server is running and its address is right; a private one must be in VOICED_ALLOW_PRIVATE."},
	"printer":        {"reports no fault", "See to the printer."},
	"print-relay":    {"is running, and its printer reports no fault", "See to the relay's computer and its printer."},
	store.KindSquare: {"knows the token and the location", "Compare its access token and location with those in Square's Developer Console."},
	store.KindSMS:    {"can send texts through Twilio", "Compare its SID, auth token and number with those in Twilio's console."},
}

func checkReceiver(ctx context.Context, b *examined, stored store.Receiver, receiver delivery.Receiver) Result {
	what, words, test := stored.Kind, kindWords[stored.Kind], b.command("receiver test "+stored.Name)
	if stored.Host != "" {
		what += " at " + stored.Host
	}
	checker, can := receiver.(interface{ Check(context.Context) error })
	if !can {
		return skipped(what+" can be checked only by sending to it", "Run "+test+".")
	}
	// A receiver's errors are in its own words, which hold no secret.
	if err := checker.Check(ctx); err != nil {
		if square.Unauthorized(err) {
			words.look = "Get an access token from Credentials in Square's Developer Console, and run " + b.command("receiver set "+stored.Name) + " with it in VOICED_RECEIVER_SECRET."
		}
		return failed(what+": "+err.Error(), strings.TrimSpace(words.look+" Then try it with "+test+"."))
	}
	if a, is := receiver.(*squarepos.Account); is && a.SignatureKey == "" && (b.Payment.Always || b.Payment.Over > 0) {
		return warning(what+" has no webhook, so a paid order waits up to 20 seconds, and a refund made there is not shown here",
			"Subscribe to its events (docs/square.md), and run "+b.command("receiver set "+stored.Name+" --option signature_key=KEY")+".")
	}
	return ok(what + " " + cmp.Or(words.passed, "is ready"))
}
