package transport

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	sipgo "github.com/emiago/sipgo/sip"
)

// maxTransactions bounds memory. Over UDP each is kept for 32 s.
const maxTransactions = 20_000

// quiet is for sipgo, whose logs hold phone numbers.
var quiet = slog.New(slog.DiscardHandler)

// Request is a request that has Via, From, To, Call-ID and CSeq headers.
type Request struct {
	*sipgo.Request
	// Flow leads back to the sender.
	Flow *Flow
	// InDialog is false if To came with no tag. It has been given one since.
	InDialog bool

	key string
	tx  *sipgo.ServerTx // Nil before Begin.

	mu     sync.Mutex
	status int // Of the final reply.
}

func (e *Endpoint) receive(msg sipgo.Message, f *Flow) {
	msg.SetTransport(f.Transport)
	msg.SetSource(f.Remote.String())
	switch msg := msg.(type) {
	case *sipgo.Request:
		e.request(msg, f)
	case *sipgo.Response:
		key, _ := sipgo.ClientTxKeyMake(msg) // No transaction has the empty key.
		e.mu.Lock()
		tx := e.outgoing[key]
		e.mu.Unlock()
		if tx != nil {
			tx.Receive(msg)
		}
	}
}

func (e *Endpoint) request(msg *sipgo.Request, f *Flow) {
	via := msg.Via()
	if via == nil {
		return
	}
	// A sender that is not behind a NAT may listen on another port than it sends from.
	if host, _ := netip.ParseAddr(strings.Trim(via.Host, "[]")); f.conn == nil && host == f.Remote.Addr() && !via.Params.Has("rport") {
		f.Remote = netip.AddrPortFrom(host, uint16(cmp.Or(via.Port, sipgo.DefaultUdpPort)))
	}
	r := &Request{Request: msg, Flow: f}
	var err error
	if r.key, err = sipgo.ServerTxKeyMake(msg); err != nil || msg.From() == nil || msg.To() == nil || msg.CallID() == nil || msg.CSeq().MethodName != msg.Method {
		r.Reply(sipgo.StatusBadRequest)
		return
	}
	if r.InDialog = msg.To().Params.Has("tag"); !r.InDialog {
		msg.To().Params.Add("tag", rand.Text())
	}
	if msg.IsCancel() {
		e.cancel(r)
	} else if first := e.find(r.key); first != nil && (!msg.IsAck() || first.final() >= 300) {
		_ = first.tx.Receive(msg) // A repeat, or the ACK of a refusal.
	} else {
		e.cfg.Handle(r)
	}
}

func (e *Endpoint) find(key string) *Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.incoming[key]
}

func (e *Endpoint) cancel(r *Request) {
	twin := r.Clone()
	twin.CSeq().MethodName = sipgo.INVITE
	key, _ := sipgo.ServerTxKeyMake(twin) // It has every header that r has.
	invite := e.find(key)
	if invite == nil {
		r.Reply(sipgo.StatusCallTransactionDoesNotExists)
		return
	}
	r.To().Params.Add("tag", invite.To().Params.GetOr("tag", ""))
	r.Reply(sipgo.StatusOK)
	invite.Reply(sipgo.StatusRequestTerminated)
}

// Begin opens a transaction, which answers repeats, and which a final reply must
// end. Without it a request leaves nothing behind. If it fails it has replied.
func (r *Request) Begin() bool {
	e := r.Flow.endpoint
	tx := sipgo.NewServerTx(r.key, r.Request, lent{r.Flow}, quiet)
	tx.OnTerminate(func(key string, _ error) {
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.incoming, key)
	})
	e.mu.Lock()
	room := len(e.incoming) < maxTransactions && e.incoming[r.key] == nil && tx.Init() == nil
	if room {
		r.tx, e.incoming[r.key] = tx, r
	}
	if _, was := e.strangers[r.Flow]; was {
		delete(e.strangers, r.Flow)
		_ = r.Flow.conn.SetDeadline(time.Time{})
	}
	e.mu.Unlock()
	if !room {
		r.Reply(sipgo.StatusServiceUnavailable)
	}
	return room
}

func (r *Request) final() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.status
}

// Response makes a reply. The headers are names and values in turn.
func (r *Request) Response(status int, headers ...string) *sipgo.Response {
	res := sipgo.NewResponseFromRequest(r.Request, status, reasons[status], nil)
	AddHeaders(res, headers...)
	return res
}

// AddHeaders adds headers, given as names and values in turn.
func AddHeaders(msg sipgo.Message, headers ...string) {
	for pair := range slices.Chunk(headers, 2) {
		msg.AppendHeader(sipgo.NewHeader(pair[0], pair[1]))
	}
}

// Reply sends a Response with no body.
func (r *Request) Reply(status int, headers ...string) { r.Send(r.Response(status, headers...)) }

// Send replies. It fails after a final reply, such as the one that a CANCEL brings.
func (r *Request) Send(res *sipgo.Response) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.status != 0 || r.IsAck() {
		return false
	}
	if !res.IsProvisional() {
		r.status = res.StatusCode
	}
	if r.tx == nil {
		return r.Flow.Send(res) == nil
	}
	return r.tx.Respond(res) == nil
}

// Header returns a header's values under any of its names, joined by commas.
func Header(msg sipgo.Message, names ...string) string {
	var values []string
	for _, name := range names {
		for _, h := range msg.GetHeaders(name) {
			values = append(values, h.Value())
		}
	}
	return strings.Join(values, ",")
}

// Do sends a request other than INVITE, from sentBy, and returns its final reply.
func (f *Flow) Do(ctx context.Context, req *sipgo.Request, sentBy sipgo.Uri) (*sipgo.Response, error) {
	req = req.Clone()
	via := &sipgo.ViaHeader{ProtocolName: "SIP", ProtocolVersion: "2.0", Transport: f.Transport, Host: sentBy.Host, Port: sentBy.Port}
	via.Params.Add("branch", sipgo.RFC3261BranchMagicCookie+rand.Text())
	via.Params.Add("rport", "")
	req.PrependHeader(via)
	req.SetTransport(f.Transport)
	req.SetBody(nil) // For its Content-Length.
	key, err := sipgo.ClientTxKeyMake(req)
	if err != nil {
		return nil, err
	}
	e, tx := f.endpoint, sipgo.NewClientTx(key, req, lent{f}, quiet)
	e.mu.Lock()
	e.outgoing[key] = tx
	e.mu.Unlock()
	defer func() {
		tx.Terminate()
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.outgoing, key)
	}()
	if tx.Init() != nil { // Its error holds a phone number.
		return nil, errors.New("the request could not be sent")
	}
	for {
		select {
		case res := <-tx.Responses():
			if !res.IsProvisional() {
				return res, nil
			}
		case <-tx.Done():
			return nil, errNoReply
		case <-ctx.Done():
			return nil, errNoReply
		case <-f.broken:
			return nil, errors.New("the connection closed")
		}
	}
}

var errNoReply = errors.New("no reply came")

func (e *Endpoint) endTransactions() {
	e.mu.Lock()
	open := slices.Collect(maps.Values(e.incoming))
	e.mu.Unlock()
	for _, r := range open {
		r.tx.Terminate()
	}
}

var reasons = map[int]string{
	100: "Trying", 200: "OK", 400: "Bad Request", 401: "Unauthorized", 403: "Forbidden", 404: "Not Found",
	405: "Method Not Allowed", 420: "Bad Extension", 481: "Call/Transaction Does Not Exist", 482: "Loop Detected",
	486: "Busy Here", 487: "Request Terminated", 488: "Not Acceptable Here", 500: "Server Internal Error",
	503: "Service Unavailable",
}
