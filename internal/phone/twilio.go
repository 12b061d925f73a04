package phone

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gorilla/websocket"
)

// maxActions ends a call whose TwiML goes round in a circle.
const maxActions = 40

// carrier stands in for Twilio on one call, by Twilio's documentation. It shares
// no code with the server's side, so that each checks the other.
type carrier struct {
	call *Call
	// nodes is where requests go, and public is what they are signed for.
	nodes      *balancer
	public     string
	accountSid string
	verbs      []verb // What is left to run.
	actions    int
}

// DialTwilio calls as Twilio would: it posts to /twilio/voice, and follows the
// TwiML. A call that is turned away in TwiML is no error: it is over at once,
// and Wait tells what was said. The context is for the dialling alone; HangUp
// must follow.
func DialTwilio(ctx context.Context, opts Options) (*Call, error) {
	server, err := serverURL(opts.URL)
	if err != nil {
		return nil, err
	}
	public, err := serverURL(cmp.Or(opts.PublicURL, server))
	if err != nil {
		return nil, fmt.Errorf("the public URL: %w", err)
	}
	nodes, err := newBalancer(server, opts.Nodes)
	if err != nil {
		return nil, err
	}
	opts.Muted = false
	c := newCall(opts, newSid("CA"))
	nodes.call = c
	t := &carrier{call: c, nodes: nodes, public: public, accountSid: newSid("AC")}
	if err := t.fetch(ctx, public+"/twilio/voice", url.Values{"CallStatus": {"ringing"}}); err != nil {
		return nil, err
	}
	ws, action, err := t.nextStream(ctx)
	if err != nil {
		return nil, err
	}
	go func() { c.finish(t.run(context.WithoutCancel(ctx), ws, action)) }()
	return c, nil
}

func newSid(prefix string) string {
	var id [16]byte
	rand.Read(id[:])
	return prefix + hex.EncodeToString(id[:])
}

// run carries the call from one stream to the next, until there is none.
func (t *carrier) run(ctx context.Context, ws *websocket.Conn, action string) (err error) {
	for ws != nil {
		// However the socket closed, Twilio goes on to the action.
		if refused, _ := t.call.converse(ws); refused != nil {
			return fmt.Errorf("the server sent what Twilio refuses: %w", refused)
		}
		if t.call.left() {
			if action != "" {
				// Twilio may ask even now, and does nothing with the answer.
				_ = t.fetch(ctx, action, url.Values{"CallStatus": {"completed"}})
			}
			return nil
		}
		if action != "" {
			if err := t.fetch(ctx, action, url.Values{"CallStatus": {"in-progress"}}); err != nil {
				return fmt.Errorf("the stream closed, and its action failed: %w", err)
			}
		}
		if ws, action, err = t.nextStream(ctx); err != nil {
			return err
		}
	}
	return nil
}

// nextStream runs verbs until one opens a stream, or the call ends.
func (t *carrier) nextStream(ctx context.Context) (ws *websocket.Conn, action string, err error) {
	for len(t.verbs) > 0 {
		v := t.verbs[0]
		t.verbs = t.verbs[1:]
		switch ending := &t.call.ending; v.XMLName.Local {
		case "Say":
			ending.Said = strings.TrimSpace(ending.Said + " " + v.Text)
		case "Hangup", "Reject":
			ending.Busy = v.XMLName.Local == "Reject"
			return nil, "", nil
		case "Dial":
			if err := t.transfer(ctx, v); err != nil {
				return nil, "", err
			}
		case "Connect":
			ws, err := t.connect(ctx, v.Streams[0])
			if v.Action == "" || !unavailable(err) {
				return ws, v.Action, err
			}
			// A stream that cannot be opened is one that has closed.
			if failed := t.fetch(ctx, v.Action, url.Values{"CallStatus": {"in-progress"}}); failed != nil {
				return nil, "", errors.Join(err, failed)
			}
		}
	}
	return nil, "", nil
}

// connect returns nil if the caller has hung up meanwhile.
func (t *carrier) connect(ctx context.Context, s stream) (*websocket.Conn, error) {
	// Twilio takes only wss. A server that is known by plain http may use ws.
	path, ok := strings.CutPrefix(s.URL, socketURL(t.public)+"/")
	if !ok {
		return nil, fmt.Errorf("the TwiML names the socket %q, which is not under %s", s.URL, socketURL(t.public))
	}
	ws, err := t.nodes.dial(ctx, "/"+path, t.signed(s.URL, nil))
	if err != nil {
		return nil, fmt.Errorf("open the media socket: %w", err)
	}
	w := &twilioWire{call: t.call, ws: ws, accountSid: t.accountSid, streamSid: newSid("MZ")}
	if err := w.start(s.Parameters); err != nil {
		return nil, errors.Join(err, ws.Close())
	}
	if !t.call.attach(ws, w) {
		return nil, nil
	}
	return ws, nil
}

// client takes no proxy and follows no redirect, so requests go only where they
// were aimed.
var client = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       dialTimeout,
}

// fetch posts the call's fields, and replaces the verbs with the answer's.
func (t *carrier) fetch(ctx context.Context, target string, form url.Values) (err error) {
	t.verbs, err = t.ask(ctx, target, form)
	return err
}

// ask posts a form, with the call's fields added where it lacks them.
func (t *carrier) ask(ctx context.Context, target string, given url.Values) (verbs []verb, err error) {
	if t.actions++; t.actions > maxActions {
		return nil, fmt.Errorf("the TwiML led to more than %d requests", maxActions)
	}
	target, _, _ = strings.Cut(target, "#")
	path, ok := strings.CutPrefix(target, t.public+"/")
	if !ok {
		return nil, fmt.Errorf("the TwiML names %q, which is not under %s", target, t.public)
	}
	opts := &t.call.opts
	form := url.Values{
		"AccountSid": {t.accountSid}, "CallSid": {t.call.id}, "Direction": {"inbound"}, "ApiVersion": {"2010-04-01"},
		"From": {cmp.Or(opts.From, "Anonymous")}, "To": {opts.To},
	}
	if opts.ForwardedFrom != "" {
		form.Set("ForwardedFrom", opts.ForwardedFrom)
	}
	maps.Copy(form, given)
	err = t.nodes.try(ctx, func(node string) (err error) {
		verbs, err = post(ctx, node+"/"+path, t.signed(target, form), form)
		return err
	})
	return verbs, err
}

func post(ctx context.Context, target string, header http.Header, form url.Values) ([]verb, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, target, strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	req.Header = header
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, statusError(resp)
	}
	if media, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")); media != "text/xml" && media != "application/xml" {
		return nil, fmt.Errorf("the webhook's answer is %q, not text/xml", media)
	}
	return parseTwiML(io.LimitReader(resp.Body, 64<<10))
}

func (t *carrier) signed(target string, form url.Values) http.Header {
	header := http.Header{}
	if token := t.call.opts.AuthToken; token != "" {
		header.Set("X-Twilio-Signature", signature(token, target, form))
	}
	return header
}

func signature(authToken, target string, form url.Values) string {
	target, _, _ = strings.Cut(target, "#")
	mac := hmac.New(sha1.New, []byte(authToken))
	mac.Write([]byte(target))
	for _, name := range slices.Sorted(maps.Keys(form)) {
		mac.Write([]byte(name + form.Get(name)))
	}
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
