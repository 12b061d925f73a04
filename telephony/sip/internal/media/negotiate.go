package media

import (
	"fmt"
	"net/netip"
	"time"

	"voiced/telephony"
)

// defaultKeys is the payload type that we offer for keys.
const defaultKeys = 101

// Ends are the addresses of a call's signalling.
type Ends struct {
	// Local is ours, as the peer is to know it.
	Local netip.Addr
	// Peer is where the peer's messages come from.
	Peer netip.Addr
}

// Answer takes an offer. If it is refused, the stream goes on as it was.
func (s *Stream) Answer(offer []byte, ends Ends) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.agree(offer, ends); err != nil {
		return nil, err
	}
	s.offeredKeys = noType
	return s.describe(s.terms, ends, opposite[s.terms.audio().direction], false), nil
}

// Offer is for an INVITE that came without one. Accept takes its answer.
func (s *Stream) Offer(ends Ends) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.terms
	if t.sections == nil {
		t = terms{sections: []section{{proto: "RTP/AVP"}}, voice: typePCMU, keys: defaultKeys}
		if s.cfg.MustEncrypt {
			t.sections[0].proto, t.cipher = "RTP/SAVP", cipher{tag: 1, suite: defaultSuite}
		}
	}
	s.offeredKeys = t.keys
	return s.describe(t, ends, sendRecv, true)
}

// Accept takes the answer to Offer.
func (s *Stream) Accept(answer []byte, ends Ends) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.agree(answer, ends)
}

func (s *Stream) agree(description []byte, ends Ends) error {
	t, err := choose(description, s.cfg.MustEncrypt)
	if err != nil {
		return err
	}
	// A context counts packets, so it is kept for as long as its key is.
	was, decrypt, encrypt := s.terms.cipher, s.decrypt, s.encrypt
	if t.cipher.suite != was.suite || t.cipher.secret != was.secret {
		if decrypt, err = t.cipher.secret.context(t.cipher.suite); err != nil {
			return err
		}
	}
	if t.cipher.suite != was.suite {
		if was.suite != "" {
			s.secret = newSecret()
		}
		if encrypt, err = s.secret.context(t.cipher.suite); err != nil {
			return err
		}
	}
	s.terms, s.decrypt, s.encrypt = t, decrypt, encrypt

	audio, wasHeld := t.audio(), s.held
	s.held = audio.direction == sendOnly || audio.direction == inactive || audio.ip.IsUnspecified()
	if !audio.ip.IsUnspecified() {
		s.path.declare(netip.AddrPortFrom(audio.ip, audio.port), ends.Peer, s.cfg.Admitted(audio.ip), time.Now())
	}
	if s.held != wasHeld {
		s.lastSign = time.Now()
		news := telephony.Event{Kind: telephony.Retrieved}
		if s.held {
			news.Kind = telephony.Held
		}
		s.emit(news)
	}
	return nil
}

func (s *Stream) describe(t terms, ends Ends, direction string, offer bool) []byte {
	address := "IN IP4 " + ends.Local.String()
	if ends.Local.Is6() {
		address = "IN IP6 " + ends.Local.WithZone("").String()
	}
	body := fmt.Sprintf("s=-\r\nc=%s\r\nt=0 0\r\n%s", address, t.write(s.port, direction, s.secret.encoded(), offer))
	if body != s.described { // The version tells a change from a refresh.
		s.described = body
		s.version++
	}
	return fmt.Appendf(nil, "v=0\r\no=- %d %d %s\r\n%s", s.session, s.version, address, body)
}
