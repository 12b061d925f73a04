package sip

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	sipgo "github.com/emiago/sipgo/sip"
	"github.com/nyaruka/phonenumbers"

	"voiced/telephony"
	"voiced/telephony/internal/digits"
	"voiced/telephony/sip/internal/transport"
)

// identify says who called whom.
func (s *Server) identify(r *transport.Request) telephony.Info {
	info := telephony.Info{Kind: "sip", ID: r.CallID().Value()}
	if !withheld(r) {
		info.From = number(r.From().Address, s.cfg.Country)
	}
	// A registrar sends calls to our contact, and leaves the dialled number in To.
	fromPBX := s.pbx.has(r.Flow.Remote.Addr())
	target, to := number(r.Recipient, s.cfg.Country), number(r.To().Address, s.cfg.Country)
	if info.To = cmp.Or(target, to); fromPBX && r.Recipient.User == s.pbx.uri.User || !strings.HasPrefix(target, "+") && strings.HasPrefix(to, "+") {
		info.To = to
	}
	if fromPBX || s.pbx == nil {
		info.Branch = s.cfg.Branch
	}
	_, diversion, _ := strings.Cut(transport.Header(r, "Diversion"), "<")
	diversion, _, _ = strings.Cut(diversion, ">")
	if uri := (sipgo.Uri{}); sipgo.ParseUri(diversion, &uri) == nil {
		info.ForwardedFrom = number(uri, s.cfg.Country)
	}
	return info
}

func withheld(r *transport.Request) bool {
	privacy := transport.Header(r, "Privacy")
	return lists(privacy, "id") || lists(privacy, "user") || strings.EqualFold(r.From().Address.Host, "anonymous.invalid")
}

// number returns a URI's phone number in E.164, an extension's digits, or "".
func number(uri sipgo.Uri, country string) string {
	user, _, _ := strings.Cut(cmp.Or(uri.User, uri.Raw()), ";") // A tel: URI is all raw.
	user, _ = url.PathUnescape(user)
	full := digits.Number(user)
	switch bare := strings.TrimPrefix(cmp.Or(full, user), "+"); {
	case len(bare) > 15 || strings.Trim(bare, "0123456789") != "" || digits.Withheld(bare):
		return ""
	case full == "":
		return bare
	case full != bare:
		return full
	}
	// Trunks also send international numbers with no plus sign.
	national, _ := phonenumbers.Parse(full, country)
	international, _ := phonenumbers.Parse("+"+full, country)
	for _, n := range []*phonenumbers.PhoneNumber{national, international} {
		if n != nil && phonenumbers.IsValidNumber(n) {
			return phonenumbers.Format(n, phonenumbers.E164)
		}
	}
	if national != nil && phonenumbers.IsPossibleNumberWithReason(national) == phonenumbers.IS_POSSIBLE {
		return phonenumbers.Format(national, phonenumbers.E164)
	}
	return full
}

// tokens splits a header's value at commas, semicolons and spaces, in lower case.
func tokens(value string) []string {
	return strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune(",; \t", r) })
}

func lists(value, token string) bool { return slices.Contains(tokens(value), token) }
