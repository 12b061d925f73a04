// Package doctor checks an installation as its callers and kitchens would meet
// it, and says how to fix what fails. It stores, prints and texts nothing.
package doctor

import (
	"cmp"
	"context"
	"crypto/tls"
	"slices"
	"sync"
	"time"

	"voiced/internal/app"
	"voiced/internal/courier"
	"voiced/internal/menucheck"
	"voiced/internal/store"
)

// Config says what to check.
type Config struct {
	app.Settings
	// Listen, if set, is the server's own address, which is tried if there is no public URL.
	Listen string
	// FallbackURL, if set, is checked beside those that Twilio has.
	FallbackURL string
	// Branch, if set, is the only one that is checked.
	Branch string
	// AnyNumber names the branch that answers the numbers that no branch has. Only `voiced dev` has one.
	AnyNumber string
	// Timeout bounds each check. Zero is ten seconds.
	Timeout time.Duration
	// TLS, if set, is for the public and fallback URLs.
	TLS *tls.Config
}

// atOnce keeps an installation with many branches from flooding a vendor.
const atOnce = 16

type doctor struct {
	Config
	courier courier.Config
	// store is nil unless the database can be read.
	store *store.Store
	slots chan struct{}
}

// Run makes every check. The results are in the same order on every run.
func Run(ctx context.Context, cfg Config) Report {
	cfg.Timeout = cmp.Or(cfg.Timeout, 10*time.Second)
	d := &doctor{Config: cfg, slots: make(chan struct{}, atOnce)}
	d.courier, _ = cfg.Courier(nil) // The settings' own check names the fault.

	opened := make(chan struct{})
	var branches []*examined
	report := together(
		func() Report { return Report{d.settings().of("settings")} },
		func() Report {
			defer close(opened)
			return Report{d.check(ctx, "database", d.database)}
		},
		func() Report { return d.redis(ctx) },
		func() Report { return d.speech(ctx) },
		func() Report { return Report{d.check(ctx, "language model", d.languageModel)} },
		func() Report { <-opened; return d.server(ctx) },
		func() Report {
			<-opened
			var trouble Report
			branches, trouble = d.branches(ctx)
			return append(d.givenFallback(ctx, branches), trouble...)
		},
	)
	if d.store != nil {
		defer d.store.Close()
	}
	// Menus come last, since parsing them would slow the checks that are timed.
	findings := map[string][]menucheck.Finding{}
	for _, b := range branches {
		report = slices.Concat(report, b.report, d.menu(ctx, b, findings))
	}
	return report
}

// together runs its parts at once, and joins their reports in order.
func together(parts ...func() Report) Report {
	reports := make([]Report, len(parts))
	var running sync.WaitGroup
	for i, part := range parts {
		running.Go(func() { reports[i] = part() })
	}
	running.Wait()
	return slices.Concat(reports...)
}

// check runs one check, whose time starts when its turn comes.
func (d *doctor) check(ctx context.Context, name string, run func(context.Context) Result) Result {
	d.slots <- struct{}{}
	defer func() { <-d.slots }()
	ctx, cancel := context.WithTimeout(ctx, d.Timeout)
	defer cancel()
	return run(ctx).of(name)
}

func (d *doctor) settings() Result {
	if err := d.Check(); err != nil {
		return failed(d.cause(err), "Correct it: the server does not start with this setting.")
	}
	if err := app.CheckURL("VOICED_FALLBACK_URL", d.FallbackURL, "https", "http"); err != nil {
		return failed(err.Error(), "Correct it.")
	}
	switch {
	case d.SecretKey == "":
		return warning("VOICED_SECRET_KEY is not set, so no order can be sent to a receiver", "Make one with `openssl rand -base64 32`, and set it on every node.")
	case d.APIToken == "":
		return warning("VOICED_API_TOKEN is not set, so there is no operator, and nothing can read /metrics", "Set it to a long random text.")
	}
	return ok("all are well formed")
}

// takesSIP reports whether calls may come without Twilio.
func (d *doctor) takesSIP() bool { return d.SIPListen+d.SIPTLSListen+d.SIPRegister != "" }
