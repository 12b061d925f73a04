package twilio

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"voiced/telephony"
	"voiced/telephony/internal/socket"
)

const (
	errNoStart     socket.Violation = "the stream must begin with a start message that has a streamSid"
	errMediaFormat socket.Violation = "the audio must be audio/x-mulaw, 8000 Hz, one channel"
)

// media runs one stream, from the upgrade until the socket is closed.
func (s *server) media(w http.ResponseWriter, r *http.Request) {
	ctx := r.Context()
	if !s.authentic(w, r, s.socketBase(r), nil) {
		return
	}
	conn, err := socket.Accept(w, r, true) // The token is the credential, not a cookie.
	if err != nil {
		s.Logger.WarnContext(ctx, "socket refused", "line", kind, "error", err)
		return
	}
	start, g, err := s.begin(ctx, conn)
	if err != nil {
		s.Logger.WarnContext(ctx, "stream refused", "line", kind, "error", err)
		conn.Refuse(err)
		return
	}
	key := streamKey{start.CallSid, g.stream}
	defer s.streams.release(key, g.expires)

	info := telephony.Info{Kind: kind, ID: start.CallSid, From: g.from, To: g.to, ForwardedFrom: g.forwardedFrom, Again: streamNumber(g.stream) > 1}
	open := socket.Open(conn, info, newFormat(start.StreamSid), socket.Liveness{Timeout: s.mediaTimeout})
	l := line{open, open, &s.streams, key}
	open.Serve(ctx, s.Logger, func() {
		s.Handler(ctx, l)
		// A call that the server's stopping cut short did not end by design.
		// The error says only that the stream had ended already.
		_ = l.end(ending{deliberate: ctx.Err() == nil})
	})
}

// begin waits for the start message, and spends its token.
func (s *server) begin(ctx context.Context, conn *socket.Conn) (startMessage, grant, error) {
	start, err := awaitStart(conn, time.Now().Add(s.startTimeout))
	if err != nil {
		return start, grant{}, err
	}
	g, err := s.tokens.check(start.CallSid, start.CustomParameters.Token, time.Now())
	if err == nil && !s.spend(ctx, streamKey{start.CallSid, g.stream}, g.expires) {
		err = errUsedToken
	}
	return start, g, err
}

// spend reports whether a stream is new, to this node and to the others.
func (s *server) spend(ctx context.Context, key streamKey, expires time.Time) bool {
	if !s.streams.claim(key) {
		return false
	}
	ours := rand.Text()
	if string(s.Once(ctx, keyOf(key.callSid, mediaPath+"/"+key.stream), func() []byte { return []byte(ours) })) != ours {
		s.streams.release(key, expires)
		return false
	}
	return true
}

func awaitStart(conn *socket.Conn, deadline time.Time) (startMessage, error) {
	for {
		msg, binary, err := conn.ReadBefore(deadline)
		if err != nil {
			return startMessage{}, err
		}
		m, err := parse(msg, binary)
		if err != nil {
			return startMessage{}, err
		}
		if m.Event == "connected" {
			continue
		}
		start := m.Start
		start.StreamSid = cmp.Or(start.StreamSid, m.StreamSid)
		if m.Event != "start" || !isSid(start.StreamSid) {
			return start, errNoStart
		}
		if f := start.MediaFormat; f != nil && *f != (mediaFormat{"audio/x-mulaw", 8000, 1}) {
			return start, errMediaFormat
		}
		return start, nil
	}
}
