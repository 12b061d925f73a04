package doctor

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/escpos/escpostest"
	"voiced/internal/square/squaretest"
	"voiced/internal/store/storetest"
	"voiced/internal/twilioapi/twiliotest"
	"voiced/telephony"
	"voiced/telephony/twilio"
)

// The cases share one site, and each puts back what it breaks.
func TestAWholeInstallation(t *testing.T) {
	s := newSite(t)
	const number, fallback = "main: " + twiliotest.Number, "main: " + twiliotest.Number + " fallback"
	with := func(t *testing.T, change func(*Config)) Report {
		cfg := s.cfg
		change(&cfg)
		return examine(t, cfg)
	}
	behind := func(t *testing.T, meddle func(http.ResponseWriter, *http.Request) bool) Report {
		s.meddle.Store(&meddle)
		defer s.meddle.Store(nil)
		return examine(t, s.cfg)
	}

	t.Run("passes, and leaves no trace", func(t *testing.T) {
		report := examine(t, s.cfg)
		for _, name := range []string{
			"settings", "database", "Redis", "voice", "recogniser", "public URL", "WebSockets", "signatures", number, fallback,
			"main: receiver grill", "main: receiver pos", "main: receiver texts", "main: receiver till", "main: rules", "main: menu",
		} {
			expect(t, report, name, OK, "")
		}
		if !strings.HasSuffix(printed(report), "16 ok, 0 warnings, 0 failed, 1 skipped.\n") {
			t.Error(printed(report))
		}
		var records int
		must(t, storetest.SQL(t, s.cfg.DatabaseURL).QueryRow(t.Context(), `SELECT (SELECT count(*) FROM calls) + (SELECT count(*) FROM first_answers)`).Scan(&records))
		if records != 0 || s.posts.Load() != 0 || len(s.printer.Tickets()) != 0 {
			t.Errorf("%d records, %d posts and %d tickets", records, s.posts.Load(), len(s.printer.Tickets()))
		}
	})

	t.Run("with other keys than the server's", func(t *testing.T) {
		report := with(t, func(c *Config) { c.TwilioAuthToken = "hunter2" })
		expect(t, report, "signatures", Failed, "is refused")
		expect(t, report, "WebSockets", Skipped, "signatures")
		expect(t, report, number, Failed, "auth token")

		report = with(t, func(c *Config) {
			c.SecretKey, c.TwilioAuthToken, c.FallbackURL = "hunter2"+secretKey, "", s.voice.FallbackURL
		})
		expect(t, report, "main: receiver pos", Failed, "VOICED_SECRET_KEY is not the key")
		expect(t, report, number, Skipped, "cannot be read")
		expect(t, report, "signatures", Skipped, "no auth token here")
		expect(t, report, "fallback URL", Warning, "401")
	})

	t.Run("at the wrong address", func(t *testing.T) {
		expect(t, with(t, func(c *Config) { c.TLS = nil }), "public URL", Failed, "certificate is not trusted")
		expect(t, with(t, func(c *Config) { c.PublicURL = "https://me:hunter2@" + s.direct }), "public URL", Failed, "user name")
		report := with(t, func(c *Config) {
			c.PublicURL, c.FallbackURL = "http://"+s.direct, elsewhere("http://"+s.direct)+voicePath
		})
		expect(t, report, "public URL", Failed, "not https")
		expect(t, report, "fallback URL", Failed, "goes down with it")

		report = with(t, func(c *Config) { c.PublicURL, c.Listen, c.FallbackURL = "", s.direct, s.voice.FallbackURL })
		expect(t, report, "public URL", Warning, "not set")
		expect(t, report, "server", OK, "this installation")
		expect(t, report, "fallback URL", OK, "valid TwiML")
	})

	t.Run("behind a bad proxy", func(t *testing.T) {
		for words, answer := range map[string]http.HandlerFunc{
			"something else":   func(http.ResponseWriter, *http.Request) {},
			"502 Bad Gateway":  func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
			"another database": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set(app.InstallationHeader, "other") },
		} {
			report := behind(t, func(w http.ResponseWriter, r *http.Request) bool { answer(w, r); return true })
			expect(t, report, "public URL", Failed, words)
			expect(t, report, "signatures", Skipped, "not reached")
		}
		report := behind(t, func(w http.ResponseWriter, r *http.Request) bool {
			r.Header.Del("Upgrade")
			if r.URL.Path == voicePath { // as a server that checks no signature would
				http.Error(w, "CallSid must be an id", http.StatusBadRequest)
			}
			return r.URL.Path == voicePath
		})
		expect(t, report, "WebSockets", Failed, "400")
		expect(t, report, "signatures", Failed, "badly signed webhook is accepted")
	})

	t.Run("with a server that has no auth token", func(t *testing.T) {
		for _, c := range []struct {
			unsigned bool
			status   Status
			words    string
		}{{false, Failed, "every Twilio call is refused"}, {true, Warning, "takes unsigned calls"}} {
			line, err := twilio.New(twilio.Config{AllowUnsigned: c.unsigned, Handler: func(context.Context, telephony.Line) {}, Logger: slog.New(slog.DiscardHandler)})
			must(t, err)
			base := serve(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set(app.InstallationHeader, "any")
				line.ServeHTTP(w, r)
			})
			dev := &doctor{Config: Config{AnyNumber: "main"}}
			expect(t, Report{dev.signatures(t.Context(), base)}, "", c.status, c.words)
		}
	})

	t.Run("with the number set up wrongly", func(t *testing.T) {
		defer s.twilio.SetVoice(s.voice)
		for _, c := range []struct {
			voice    twiliotest.Voice
			number   string
			status   Status
			fallback string
		}{
			{twiliotest.Voice{}, "no voice URL", Warning, "no fallback URL"},
			{twiliotest.Voice{URL: "https://old.example/path-as-password", FallbackURL: s.cfg.PublicURL + "/x"}, "go to https://old.example", Failed, "goes down with it"},
			{twiliotest.Voice{URL: s.cfg.PublicURL, FallbackURL: elsewhere(serve(t, http.NotFound))}, "another path", Failed, "404"},
			{twiliotest.Voice{URL: s.voice.URL, Method: "GET", FallbackURL: s.voice.FallbackURL + "?a=b", FallbackMethod: "GET"}, "POST", OK, "valid TwiML"},
		} {
			s.twilio.SetVoice(c.voice)
			report := examine(t, s.cfg)
			expect(t, report, number, Failed, c.number)
			expect(t, report, fallback, c.status, c.fallback)
		}
	})

	t.Run("with receivers in trouble", func(t *testing.T) {
		expect(t, with(t, func(c *Config) { c.AllowPrivate = nil }), "main: receiver pos", Failed, "its address is private")

		s.printer.Set(escpostest.State{PaperOut: true})
		s.square.Fail(squaretest.GetLocation, squaretest.Revoked)
		report := examine(t, s.cfg)
		expect(t, report, "main: receiver grill", Failed, "put in a new roll")
		expect(t, report, "main: receiver till", Failed, "it was revoked")
		expect(t, report, "main: receiver till", Failed, "voiced receiver set till --branch main")
		s.printer.Set(escpostest.State{})

		signWith := func(key string) {
			must(t, s.courier.ChangeReceiver(t.Context(), "main", "till", "", map[string]string{"signature_key": key}, "owner"))
		}
		signWith("")
		expect(t, examine(t, s.cfg), "main: receiver till", Warning, "signature_key=KEY")
		signWith(squaretest.SignatureKey)
	})

	t.Run("with a second branch", func(t *testing.T) {
		must(t, s.store.SaveBranch(t.Context(), branch.Branch{ID: "quay", Name: "Quay", Numbers: []string{"+12025550177"}}))
		untrusted := httptest.NewTLSServer(http.NotFoundHandler())
		defer untrusted.Close()
		texts := s.twilio.Settings()
		texts.Address = "+12025550177"
		s.add(t, "quay", "pos", "webhook", courier.Settings{Address: untrusted.URL})
		s.add(t, "quay", "texts", "sms", texts)
		digest := sha256.Sum256([]byte(s.add(t, "quay", "relay", "print-relay", courier.Settings{})))

		report := with(t, func(c *Config) { c.Branch = "quay" })
		expect(t, report, "quay: receiver pos", Failed, "certificate is not trusted")
		expect(t, report, "quay: receiver texts", Failed, "does not have this number")
		expect(t, report, "quay: receiver relay", Failed, "never connected")
		expect(t, report, "quay: +12025550177", Warning, "does not have this number")
		expect(t, report, "quay: menu", Failed, "voiced menu import FILE --branch quay")
		if strings.Contains(printed(report), "main:") {
			t.Error("another branch was checked:\n", printed(report))
		}

		must(t, s.store.CheckInRelay(t.Context(), hex.EncodeToString(digest[:]), "", true))
		report = examine(t, s.cfg)
		expect(t, report, "quay: receiver relay", OK, "is running")
		expect(t, report, "main: menu", OK, "100.0%")
		expect(t, with(t, func(c *Config) { c.Branch = "key" }), "branches", Failed, "no such branch")
	})
}

func TestWithNothingSet(t *testing.T) {
	report := examine(t, Config{})
	for name, status := range map[string]Status{
		"settings": Warning, "database": Failed, "Redis": Warning, "voice": Failed, "recogniser": Failed, "language model": Skipped,
		"public URL": Warning, "WebSockets": Skipped, "signatures": Failed, "fallback URL": Skipped, "branches": Skipped,
	} {
		expect(t, report, name, status, "")
	}
	expect(t, examine(t, Config{Settings: app.Settings{RedisURL: "hunter2"}}), "settings", Failed, "VOICED_REDIS_URL")
}

func TestWhatOthersWroteStaysOnItsLine(t *testing.T) {
	got := printed(Report{ok("fine").of("a"), failed("Pie\n\x1b[2Jok", "Mend it.").of("menu")})
	if want := "ok       a     fine\nfailed   menu  Pie [2Jok\n         → Mend it.\n\n1 ok, 0 warnings, 1 failed, 0 skipped.\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
