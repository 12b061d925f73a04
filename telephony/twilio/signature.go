package twilio

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

var (
	errNoAuthToken  = errors.New("this server has no Twilio auth token, so it takes no Twilio calls")
	errUnsigned     = errors.New("the request has no X-Twilio-Signature")
	errBadSignature = errors.New("X-Twilio-Signature does not match: check the auth token and the public URL")
	errFromPage     = errors.New("a web page may not post here")
)

// authentic checks a webhook, or with a nil form the socket's upgrade. If the
// request is not Twilio's, it answers it.
func (s *server) authentic(w http.ResponseWriter, r *http.Request, base url.URL, form url.Values) bool {
	err := s.verify(r, base, form)
	if err != nil {
		s.Logger.WarnContext(r.Context(), "request refused", "line", kind, "url", base.String()+r.URL.EscapedPath(), "error", err)
		http.Error(w, err.Error(), http.StatusForbidden)
	}
	return err == nil
}

func (s *server) verify(r *http.Request, base url.URL, form url.Values) error {
	signature := r.Header.Get("X-Twilio-Signature")
	switch {
	case s.AllowUnsigned && form != nil && r.Header.Get("Origin") != "":
		return errFromPage // Any site that the developer visits can reach loopback.
	case s.AllowUnsigned:
		return nil
	case s.AuthToken == "":
		return errNoAuthToken
	case signature == "":
		return errUnsigned
	}
	// What follows the URL's path in the signed text. Twilio's own libraries
	// disagree on a repeated field, and it may sign an upgrade with a slash.
	tails := []string{"", "/"}
	if form != nil {
		tails = []string{signedFields(form, distinctValues), signedFields(form, firstValue)}
	}
	for _, u := range []url.URL{base, togglePort(base)} {
		for _, tail := range tails {
			if hmac.Equal([]byte(signature), []byte(sign(s.AuthToken, u.String()+r.URL.RequestURI()+tail))) {
				return nil
			}
		}
	}
	return errBadSignature
}

func sign(authToken, text string) string {
	mac := hmac.New(sha1.New, []byte(authToken))
	mac.Write([]byte(text))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func signedFields(form url.Values, pick func([]string) []string) string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(form)) {
		for _, value := range pick(form[name]) {
			b.WriteString(name)
			b.WriteString(value)
		}
	}
	return b.String()
}

func distinctValues(v []string) []string { return slices.Compact(slices.Sorted(slices.Values(v))) }
func firstValue(v []string) []string     { return v[:1] }

// togglePort drops the port, or adds the scheme's own: Twilio signs either form.
func togglePort(u url.URL) url.URL {
	switch {
	case u.Port() != "":
		u.Host = strings.TrimSuffix(u.Host, ":"+u.Port())
	case u.Scheme == "https", u.Scheme == "wss":
		u.Host += ":443"
	default:
		u.Host += ":80"
	}
	return u
}
