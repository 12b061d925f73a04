package twilio

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"voiced/internal/twilioapi"
	"voiced/telephony"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const authToken = "test-token"

func newServer(t *testing.T, cfg Config) *server {
	t.Helper()
	if cfg.Handler == nil {
		cfg.Handler = func(context.Context, telephony.Line) {}
	}
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	s, err := New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return s.(*server)
}

// post sends a form, with header's names and values in turn.
func post(s *server, target, form string, header ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodPost, target, strings.NewReader(form))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

var sign = twilioapi.Sign

func signedFields(form url.Values) (text string) {
	for _, name := range slices.Sorted(maps.Keys(form)) {
		text += name + form.Get(name)
	}
	return text
}

// twiML signs and posts a form, and returns the answer.
func twiML(t *testing.T, s *server, target string, form url.Values) (r response) {
	t.Helper()
	target, _, _ = strings.Cut(target, "#")
	w := post(s, target, form.Encode(), "X-Twilio-Signature", sign(authToken, target+signedFields(form)))
	if err := xml.Unmarshal(w.Body.Bytes(), &r); err != nil {
		t.Fatalf("%d %s: %v", w.Code, w.Body, err)
	}
	return r
}

func TestSignatureVectors(t *testing.T) {
	form := url.Values{"From": {"+15550100"}, "CallSid": {"CA1"}}
	for text, want := range map[string]string{
		"https://a.example/voice" + signedFields(form): "jUbaSJzxiKaFjvtBEbtJzRNUXsI=",
		"wss://a.example/media":                        "7MYw1y9TJsUUJAqrbkOxXDGXlDw=",
	} {
		if got := sign(authToken, text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestWebhookSignatures(t *testing.T) {
	const site, voice = "https://a.example", "https://a.example/twilio/voice"
	for name, c := range map[string]struct {
		public, query, form, signed string
		want                        int
	}{
		"plain":              {site, "", "", voice + "CallSidCA1", 200},
		"no public URL":      {"", "", "", "https://inner/twilio/voiceCallSidCA1", 200},
		"slash after URL":    {site + "/", "", "", voice + "CallSidCA1", 200},
		"path prefix":        {site + "/a%20b", "", "", site + "/a%20b/twilio/voiceCallSidCA1", 200},
		"port kept":          {site + ":8443", "", "", site + ":8443/twilio/voiceCallSidCA1", 200},
		"port dropped":       {site + ":8443", "", "", voice + "CallSidCA1", 200},
		"port added":         {site, "", "", site + ":443/twilio/voiceCallSidCA1", 200},
		"query":              {site, "?b=%2f&a=1", "", voice + "?b=%2f&a=1CallSidCA1", 200},
		"unknown fields":     {site, "", "&a=x+%C3%A9&Z=", voice + "CallSidCA1Zax é", 200},
		"repeats, all":       {site, "", "&X=b&X=a&X=b", voice + "CallSidCA1XaXb", 200},
		"repeats, first":     {site, "", "&X=b&X=a", voice + "CallSidCA1Xb", 200},
		"an unsigned field":  {site, "", "&To=1", voice + "CallSidCA1", 403},
		"an unsigned query":  {site, "?a=1", "", voice + "CallSidCA1", 403},
		"the inner URL":      {site, "", "", "https://inner/twilio/voiceCallSidCA1", 403},
		"another scheme":     {site, "", "", "http://a.example/twilio/voiceCallSidCA1", 403},
		"the URL alone":      {site, "", "", voice, 403},
		"a malformed form":   {site, "", "&a=%zz", voice + "CallSidCA1", 400},
		"an oversized form":  {site, "", "&a=" + strings.Repeat("x", maxForm), "", 413},
		"an oversized field": {site, "", "&To=" + strings.Repeat("1", 201), voice + "CallSidCA1To" + strings.Repeat("1", 201), 400},
	} {
		s := newServer(t, Config{AuthToken: authToken, PublicURL: c.public})
		w := post(s, "http://inner/twilio/voice"+c.query, "CallSid=CA1"+c.form, "X-Twilio-Signature", sign(authToken, c.signed), "X-Forwarded-Proto", "https")
		if w.Code != c.want {
			t.Errorf("%s: got %d %s", name, w.Code, w.Body)
		}
	}
}

func TestUnsignedRequests(t *testing.T) {
	const site = "http://a.example"
	for _, path := range []string{voicePath, actionPath + "x", actionPath + "x/dial", actionPath + "x/screen", actionPath + "x/accept"} {
		for name, c := range map[string]struct {
			cfg    Config
			header []string
			want   int
		}{
			"with a token":          {Config{AuthToken: authToken}, nil, 403},
			"with no token":         {Config{}, nil, 403},
			"signed with no secret": {Config{}, []string{"X-Twilio-Signature", sign("", site+path+"CallSidCA1")}, 403},
			"allowed":               {Config{AllowUnsigned: true}, nil, 200},
			"allowed, from a page":  {Config{AllowUnsigned: true}, []string{"Origin", "https://b.example"}, 403},
			"allowed, not a form":   {Config{AllowUnsigned: true}, []string{"Content-Type", "application/json"}, 415},
		} {
			if w := post(newServer(t, c.cfg), site+path, "CallSid=CA1", c.header...); w.Code != c.want {
				t.Errorf("%s, %s: got %d %s", path, name, w.Code, w.Body)
			}
		}
	}
}

func TestBadConfig(t *testing.T) {
	for _, cfg := range []Config{
		{AllowUnsigned: true, AuthToken: authToken},
		{AllowUnsigned: true, PublicURL: "https://a.example"},
		{PublicURL: "a.example"},
		{PublicURL: "wss://a.example"},
		{PublicURL: "https://a.example/?"},
		{PublicURL: "https://sam:secret@a.example"},
		{PublicURL: "https://a.example/twilio/voice"},
	} {
		cfg.Handler = func(context.Context, telephony.Line) {}
		if _, err := New(cfg); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: got %v", cfg, err)
		}
	}
}

func TestAdmit(t *testing.T) {
	for want, cause := range map[string]error{sayNoBranch: telephony.ErrNoBranch, sayUnavailable: errors.New("no database")} {
		s := newServer(t, Config{AuthToken: authToken, Admit: func(context.Context, telephony.Info) error { return cause }})
		if r := twiML(t, s, "https://a.example/twilio/voice", url.Values{"CallSid": {"CA1"}}); r.Say != want || r.Hangup == nil || r.Connect != nil {
			t.Errorf("%v: got %+v", cause, r)
		}
	}
}

func TestWithheldNumbers(t *testing.T) {
	for from, want := range map[string]string{
		"+12025550142": "+12025550142", "": "", "Anonymous": "", "+266696687": "", "+86282452253": "",
		"0000000000": "", "sip:anonymous@anonymous.invalid": "", "client:sam": "",
	} {
		if got := callInfo(&http.Request{PostForm: url.Values{"From": {from}}}).From; got != want {
			t.Errorf("%q became %q", from, got)
		}
	}
}
