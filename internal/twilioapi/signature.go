package twilioapi

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Base returns this server's URL as Twilio knows it: public, unless that is
// nil. A forged header gains nothing, for the signature covers the URL.
func Base(public *url.URL, r *http.Request) url.URL {
	if public != nil {
		return *public
	}
	proto, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Proto"), ",")
	if r.TLS != nil || proto == "https" || proto == "wss" {
		return url.URL{Scheme: "https", Host: r.Host}
	}
	return url.URL{Scheme: "http", Host: r.Host}
}

// Signed reports whether the account signed a webhook whose form has been parsed.
func (a *Account) Signed(base url.URL, r *http.Request) bool {
	return Signed(a.token, base, r, r.PostForm)
}

// Signed reports whether a webhook, or with a nil form a socket's upgrade, was signed with an auth token.
func Signed(authToken string, base url.URL, r *http.Request, form url.Values) bool {
	signature := r.Header.Get("X-Twilio-Signature")
	// What follows the URL's path in the signed text. Twilio's own libraries
	// disagree on a repeated field, and it may sign an upgrade with a slash.
	tails := []string{"", "/"}
	if form != nil {
		tails = []string{signedFields(form, distinctValues), signedFields(form, firstValue)}
	}
	for _, u := range []url.URL{base, togglePort(base)} {
		for _, tail := range tails {
			if hmac.Equal([]byte(signature), []byte(Sign(authToken, u.String()+r.URL.RequestURI()+tail))) {
				return true
			}
		}
	}
	return false
}

// Sign returns the signature of a URL, with any fields after it.
func Sign(authToken, text string) string {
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
