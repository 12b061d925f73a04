package twilio

import (
	"cmp"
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
	start, g, err := s.begin(conn)
	if err != nil {
		s.Logger.WarnContext(ctx, "stream refused", "line", kind, "error", err)
		conn.Refuse(err)
		return
	}
	key := streamKey{start.CallSid, g.stream}
	defer s.streams.release(key, g.expires)

	info := telephony.Info{Kind: kind, ID: start.CallSid, From: g.from, To: g.to}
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
func (s *server) begin(conn *socket.Conn) (startMessage, grant, error) {
	start, err := awaitStart(conn, time.Now().Add(s.startTimeout))
	if err != nil {
		return start, grant{}, err
	}
	g, err := s.tokens.check(start.CallSid, start.CustomParameters.Token, time.Now())
	if err == nil && !s.streams.claim(streamKey{start.CallSid, g.stream}) {
		err = errUsedToken
	}
	return start, g, err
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
