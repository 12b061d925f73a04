package phone

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/gorilla/websocket"
)

// Webhook is Twilio's side of one call as far as the media socket, for a caller
// that runs the socket itself. Every request goes to the one server, whatever
// its answers name.
type Webhook struct {
	AccountSid, CallSid, StreamSid string

	opts           Options
	server, public string
}

// Instruction is the first thing that a TwiML answer does with a call. With no
// field set, it ends the call.
type Instruction struct {
	// Stream is a socket to open. Action is where to ask once it closes.
	Stream, Action string
	Parameters     map[string]string
	// Dial is a number to put the caller through to.
	Dial string
}

// NewWebhook uses the options' URL, PublicURL, AuthToken, From and To.
func NewWebhook(opts Options) (*Webhook, error) {
	server, err := serverURL(opts.URL)
	if err != nil {
		return nil, err
	}
	public, err := serverURL(cmp.Or(opts.PublicURL, server))
	if err != nil {
		return nil, fmt.Errorf("the public URL: %w", err)
	}
	return &Webhook{AccountSid: newSid("AC"), CallSid: newSid("CA"), StreamSid: newSid("MZ"), opts: opts, server: server, public: public}, nil
}

// Ring announces the call.
func (w *Webhook) Ring(ctx context.Context) (Instruction, error) {
	return w.ask(ctx, w.public+"/twilio/voice", "ringing")
}

// Closed tells an action that the server closed its stream.
func (w *Webhook) Closed(ctx context.Context, action string) (Instruction, error) {
	return w.ask(ctx, action, "in-progress")
}

func (w *Webhook) ask(ctx context.Context, target, status string) (Instruction, error) {
	target, _, _ = strings.Cut(target, "#")
	path, ok := strings.CutPrefix(target, w.public+"/")
	if !ok {
		return Instruction{}, fmt.Errorf("the TwiML names %q, which is not under %s", target, w.public)
	}
	form := url.Values{
		"AccountSid": {w.AccountSid}, "CallSid": {w.CallSid}, "Direction": {"inbound"}, "ApiVersion": {"2010-04-01"},
		"From": {w.opts.From}, "To": {w.opts.To}, "CallStatus": {status},
	}
	verbs, err := post(ctx, w.server+"/"+path, w.signed(target, form), form)
	for _, v := range verbs {
		switch v.XMLName.Local {
		case "Dial":
			return Instruction{Dial: strings.TrimSpace(v.callee().Text)}, nil
		case "Connect":
			next := Instruction{Stream: v.Streams[0].URL, Action: v.Action, Parameters: map[string]string{}}
			for _, p := range v.Streams[0].Parameters {
				next.Parameters[p.Name] = p.Value
			}
			return next, nil
		case "Hangup", "Reject":
			return Instruction{}, nil
		}
	}
	return Instruction{}, err
}

// Open opens an instruction's Stream.
func (w *Webhook) Open(ctx context.Context, stream string) (*websocket.Conn, error) {
	path, ok := strings.CutPrefix(stream, socketURL(w.public)+"/")
	if !ok {
		return nil, fmt.Errorf("the TwiML names the socket %q, which is not under %s", stream, socketURL(w.public))
	}
	return dialSocket(ctx, socketURL(w.server)+"/"+path, w.signed(stream, nil))
}

func (w *Webhook) signed(target string, form url.Values) http.Header {
	if w.opts.AuthToken == "" {
		return http.Header{}
	}
	return http.Header{"X-Twilio-Signature": {signature(w.opts.AuthToken, target, form)}}
}
