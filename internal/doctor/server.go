package doctor

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/gorilla/websocket"

	"voiced/internal/app"
	"voiced/internal/twilioapi"
	"voiced/telephony"
	"voiced/telephony/twilio"
)

const (
	voicePath = "/twilio/voice"
	mediaPath = "/twilio/media"
	// maxAnswer is the most TwiML that Twilio reads.
	maxAnswer = 64 << 10
)

// server checks the way that a call from Twilio takes.
func (d *doctor) server(ctx context.Context) Report {
	const setPublic = "Put the server behind HTTPS, and set VOICED_PUBLIC_URL to that address, such as https://voice.example.com."
	var report Report
	base, reached := strings.TrimRight(d.PublicURL, "/"), false
	reach := func(ctx context.Context) Result {
		r := d.reach(ctx, base)
		reached = r.Status != Failed
		return r
	}
	if base == "" {
		report = Report{warning("VOICED_PUBLIC_URL is not set, so it cannot be checked that Twilio reaches this server", setPublic).of("public URL")}
		if d.Listen != "" {
			base = localURL(d.Listen)
			report = append(report, d.check(ctx, "server", reach))
		}
	} else if _, err := twilio.New(twilio.Config{PublicURL: d.PublicURL, Handler: func(context.Context, telephony.Line) {}}); err != nil {
		report = Report{failed(err.Error(), "Correct VOICED_PUBLIC_URL: the server does not start with it.").of("public URL")}
	} else {
		r := d.check(ctx, "public URL", reach)
		if reached && !strings.HasPrefix(strings.ToLower(base), "https:") {
			r = failed(base+" is not https, and Twilio streams a call only over TLS", setPublic).of(r.Name)
		}
		report = Report{r}
	}
	if !reached {
		r := skipped("the server was not reached", "Fix the public URL first.")
		if d.TwilioAuthToken == "" && d.AnyNumber == "" {
			return append(report, r.of("WebSockets"), d.noToken().of("signatures"))
		}
		return append(report, r.of("WebSockets"), r.of("signatures"))
	}
	return append(report, together(
		func() Report {
			return Report{d.check(ctx, "WebSockets", func(ctx context.Context) Result { return d.socket(ctx, base) })}
		},
		func() Report {
			return Report{d.check(ctx, "signatures", func(ctx context.Context) Result { return d.signatures(ctx, base) })}
		},
	)...)
}

func localURL(listen string) string {
	if host, port, err := net.SplitHostPort(listen); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		listen = "127.0.0.1:" + port
	}
	return "http://" + listen
}

// answer is a response, read.
type answer struct {
	status int
	header http.Header
	body   string
}

func (a answer) String() string {
	return strings.TrimSpace(fmt.Sprint(a.status, " ", http.StatusText(a.status)))
}

// ask makes one request. It follows no redirect, which could lead anywhere.
func (d *doctor) ask(ctx context.Context, dial twilioapi.Dialer, method, to string, form url.Values, signature string) (answer, error) {
	request, err := http.NewRequestWithContext(ctx, method, to, strings.NewReader(form.Encode()))
	if err != nil {
		return answer{}, err
	}
	if form != nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	if signature != "" {
		request.Header.Set("X-Twilio-Signature", signature)
	}
	client := http.Client{
		Transport:     &http.Transport{DialContext: dial, TLSClientConfig: d.TLS.Clone(), DisableKeepAlives: true, MaxResponseHeaderBytes: maxAnswer},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	return answer{response.StatusCode, response.Header, string(body)}, err
}

// ours reports whether a node of this installation gave an answer.
func (d *doctor) ours(a answer) bool {
	return d.store != nil && a.header.Get(app.InstallationHeader) == app.InstallationMark(d.store.Installation())
}

func (d *doctor) reach(ctx context.Context, base string) Result {
	a, err := d.ask(ctx, nil, http.MethodGet, base+"/healthz", nil, "")
	switch {
	case err != nil:
		return failed(base+": "+d.cause(err), "See that the server is running, and that DNS, the certificate and any proxy or tunnel lead to it.")
	case a.status != http.StatusOK:
		return failed(fmt.Sprintf("%s/healthz answers %v", base, a), "See that the server is running, and that the proxy passes every path to it, with no redirect or sign-in of its own.")
	case a.header.Get(app.InstallationHeader) == "":
		return failed(base+" is answered by something else, or by an older voiced", "Point it at this release's server, and have the proxy pass the "+app.InstallationHeader+" header.")
	case d.store == nil:
		return warning(base+" reaches a voiced, which may not be this one", "Fix the database, by which they are told apart.")
	case !d.ours(a):
		return failed(base+" reaches a voiced that has another database", "Point it at this installation, or give the doctor that server's VOICED_DATABASE_URL.")
	}
	return ok(base + " reaches this installation")
}

// socket opens a media stream that names no call. The server's refusal shows that messages pass both ways.
func (d *doctor) socket(ctx context.Context, base string) Result {
	const fix = "Have the proxy pass WebSocket upgrades (the Upgrade and Connection headers), and leave them open for a whole call."
	to := "ws" + base[len("http"):] + mediaPath
	dialer := websocket.Dialer{TLSClientConfig: d.TLS.Clone()}
	conn, response, err := dialer.DialContext(ctx, to, http.Header{"X-Twilio-Signature": {twilioapi.Sign(d.TwilioAuthToken, to)}})
	if response != nil {
		defer response.Body.Close()
	}
	switch {
	case err != nil && response == nil:
		return failed(d.cause(err), fix)
	case err != nil && response.StatusCode == http.StatusForbidden && response.Header.Get(app.InstallationHeader) != "":
		return skipped("the server opens a stream only for a signature that it accepts", "Fix signatures first.")
	case err != nil:
		return failed(fmt.Sprintf("the upgrade is answered with %v", answer{status: response.StatusCode}), fix)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err = conn.WriteMessage(websocket.TextMessage, []byte(`{"event":"stop"}`)); err == nil {
		_, _, err = conn.ReadMessage()
	}
	if !websocket.IsCloseError(err, websocket.ClosePolicyViolation) {
		return failed("a socket opens, but messages do not pass through it", fix)
	}
	return ok("a stream opens, and messages pass both ways")
}
