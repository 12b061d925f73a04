package sip

import (
	"context"
	"errors"
	"net/netip"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	sipgo "github.com/emiago/sipgo/sip"

	"voiced/telephony"
	"voiced/telephony/sip/internal/media"
	"voiced/telephony/sip/internal/transport"
)

const (
	methods      = "INVITE, ACK, CANCEL, BYE, OPTIONS, UPDATE, INFO, NOTIFY"
	admitTimeout = 5 * time.Second
	maxCallID    = 255
)

// dialogID is the peer's half of a dialog's name.
type dialogID struct{ callID, tag string }

func dialogOf(r *transport.Request) dialogID {
	return dialogID{r.CallID().Value(), r.From().Params.GetOr("tag", "")}
}

// handle takes every request.
func (s *Server) handle(r *transport.Request) {
	known := s.known(r.Flow.Remote.Addr())
	switch {
	case r.InDialog:
		s.mu.Lock()
		c := s.calls[dialogOf(r)]
		s.mu.Unlock()
		// Our tag cannot be guessed, so it admits the rest of a call.
		if c != nil && r.To().Params.GetOr("tag", "") == c.local.Params.GetOr("tag", "") {
			c.handle(r)
		} else {
			r.Reply(sipgo.StatusCallTransactionDoesNotExists)
		}
	case r.IsInvite():
		if s.admitted(r) && r.Begin() {
			s.invite(r)
		}
	case !known && s.cfg.Password == "":
		r.Reply(sipgo.StatusForbidden)
	case r.Method == sipgo.OPTIONS && (s.ctx.Err() != nil || s.cfg.Ready != nil && s.cfg.Ready() != nil):
		r.Reply(sipgo.StatusServiceUnavailable)
	case r.Method == sipgo.OPTIONS, r.Method == sipgo.NOTIFY && known: // A PBX tells its extensions of voicemail.
		r.Reply(sipgo.StatusOK, "Allow", methods, "Accept", "application/sdp")
	case lists(methods, strings.ToLower(string(r.Method))):
		r.Reply(sipgo.StatusCallTransactionDoesNotExists)
	default:
		r.Reply(sipgo.StatusMethodNotAllowed, "Allow", methods)
	}
}

func (s *Server) invite(r *transport.Request) {
	id := r.CallID().Value()
	if r.Contact() == nil || len(id) > maxCallID || strings.ContainsFunc(id, func(c rune) bool { return c <= ' ' || c > '~' }) {
		s.refuse(r, sipgo.StatusBadRequest, "it has no Contact, or a malformed Call-ID")
		return
	}
	if unknown := slices.DeleteFunc(tokens(transport.Header(r, "Require")), func(t string) bool { return t == "timer" }); len(unknown) > 0 {
		r.Reply(sipgo.StatusBadExtension, "Unsupported", strings.Join(unknown, ", "))
		return
	}
	r.Reply(sipgo.StatusTrying)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		r.Reply(sipgo.StatusServiceUnavailable)
		return
	}
	s.running.Go(func() {
		defer func() {
			if fault := recover(); fault != nil {
				s.log.Error("a SIP call panicked", "panic", fault, "stack", string(debug.Stack()))
				r.Reply(sipgo.StatusInternalServerError)
			}
		}()
		s.answer(r)
	})
}

// answer takes a call from its INVITE to its end. A 503 has no Retry-After,
// which would keep a trunk away from a node that has room a moment later.
func (s *Server) answer(r *transport.Request) {
	info := s.identify(r)
	if err := s.admit(info); errors.Is(err, telephony.ErrNoBranch) {
		s.refuse(r, sipgo.StatusNotFound, "no branch has the dialled number")
		return
	} else if errors.Is(err, telephony.ErrLoop) {
		s.refuse(r, sipgo.StatusBusyHere, err.Error())
		return
	} else if errors.Is(err, telephony.ErrBlocked) {
		s.refuse(r, sipgo.StatusGlobalDecline, err.Error())
		return
	} else if err != nil {
		s.refuse(r, sipgo.StatusServiceUnavailable, err.Error())
		return
	}
	stream, err := media.Open(media.Config{
		IP: s.endpoint.Addr(r.Flow.Transport).Addr(), MinPort: s.cfg.MinPort, MaxPort: s.cfg.MaxPort,
		Timeout: s.cfg.MediaTimeout, MustEncrypt: s.cfg.RequireSRTP, Admitted: s.known,
	})
	if err != nil {
		s.refuse(r, sipgo.StatusServiceUnavailable, err.Error())
		return
	}
	defer stream.Close()
	c, id := newCall(s, r, info, stream), dialogOf(r)
	s.mu.Lock()
	_, twice := s.calls[id]
	if !twice {
		s.calls[id] = c
	}
	s.mu.Unlock()
	if twice { // The same call, by a second route.
		r.Reply(sipgo.StatusLoopDetected)
		return
	}
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.calls, id)
	}()
	c.run(r)
}

func (s *Server) admit(info telephony.Info) error {
	if s.cfg.Admit == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(s.ctx, admitTimeout)
	defer cancel()
	return s.cfg.Admit(ctx, info)
}

// contact is where the peer of a flow is to reach us.
func (s *Server) contact(f *transport.Flow, user string) sipgo.Uri {
	local := f.Local()
	uri := sipgo.Uri{Scheme: "sip", User: user, Host: s.cfg.PublicAddress, Port: int(local.Port())}
	if uri.Host == "" {
		uri.Host = local.Addr().WithZone("").String()
	}
	if ip, err := netip.ParseAddr(uri.Host); err == nil && ip.Is6() {
		uri.Host = "[" + uri.Host + "]"
	}
	if f.Transport != transport.UDP {
		uri.UriParams.Add("transport", strings.ToLower(f.Transport))
	}
	return uri
}

func angled(uri sipgo.Uri) string { return "<" + uri.String() + ">" }
