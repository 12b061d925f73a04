package sip

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	sipgo "github.com/emiago/sipgo/sip"
	"github.com/icholy/digest"

	"voiced/telephony/sip/internal/transport"
)

const (
	realm     = "voiced"
	nonceLife = time.Minute
)

// known reports whether an address is admitted without a password.
func (s *Server) known(ip netip.Addr) bool {
	return s.pbx.has(ip) || slices.ContainsFunc(s.cfg.Allow, func(p netip.Prefix) bool { return p.Contains(ip.WithZone("")) })
}

// admitted reports whether an INVITE may begin a call. If not, it has replied,
// and kept nothing.
func (s *Server) admitted(r *transport.Request) bool {
	if s.known(r.Flow.Remote.Addr()) {
		return true
	}
	if s.cfg.Password == "" {
		s.refuse(r, sipgo.StatusForbidden, "its address is not allowed")
		return false
	}
	challenge := digest.Challenge{Realm: realm, Algorithm: "MD5", QOP: []string{"auth"}, Nonce: s.nonce(r, time.Now().Unix())}
	for _, h := range r.GetHeaders("Authorization") {
		given, err := digest.ParseCredentials(h.Value())
		if err != nil || given.Realm != realm {
			continue
		}
		if !s.rightPassword(given) {
			s.refuse(r, sipgo.StatusForbidden, "its user name or password is wrong")
			return false
		}
		stamp, _, _ := strings.Cut(given.Nonce, ".")
		made, _ := strconv.ParseInt(stamp, 10, 64)
		if time.Since(time.Unix(made, 0)) < nonceLife && hmac.Equal([]byte(given.Nonce), []byte(s.nonce(r, made))) {
			return true
		}
		challenge.Stale = true
	}
	r.Reply(sipgo.StatusUnauthorized, "WWW-Authenticate", challenge.String())
	return false
}

// nonce serves one call from one address, so an overheard answer begins no other.
func (s *Server) nonce(r *transport.Request, made int64) string {
	mac := hmac.New(sha256.New, s.nonceKey)
	fmt.Fprintln(mac, made, r.Flow.Remote.Addr(), r.CallID().Value())
	return fmt.Sprintf("%d.%x", made, mac.Sum(nil)[:16])
}

func (s *Server) rightPassword(given *digest.Credentials) bool {
	asked := &digest.Challenge{Realm: realm, Nonce: given.Nonce}
	if given.QOP != "" {
		asked.QOP = []string{"auth"}
	}
	want, err := digest.Digest(asked, digest.Options{
		Method: string(sipgo.INVITE), URI: given.URI, Count: given.Nc, Cnonce: given.Cnonce,
		Username: s.cfg.Username, Password: s.cfg.Password,
	})
	return err == nil && given.Username == s.cfg.Username && hmac.Equal([]byte(want.Response), []byte(given.Response))
}

// refuse logs once a second at most, since scanners call all day.
func (s *Server) refuse(r *transport.Request, status int, why string) {
	if now := time.Now().Unix(); s.warned.Swap(now) != now {
		s.log.Warn("a SIP call was refused", "source", r.Flow.Remote.Addr(), "status", status, "reason", why)
	}
	r.Reply(status)
}
