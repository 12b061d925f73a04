package twilioapi

import (
	"context"
	"crypto/subtle"
	"net/url"
)

// Number is where Twilio takes the calls to one of an account's numbers.
type Number struct {
	VoiceURL       string `json:"voice_url"`
	VoiceMethod    string `json:"voice_method"`
	FallbackURL    string `json:"voice_fallback_url"`
	FallbackMethod string `json:"voice_fallback_method"`
	// Application or Trunk, if set, takes the calls, and the URLs are ignored.
	Application string `json:"voice_application_sid"`
	Trunk       string `json:"trunk_sid"`
}

// Number looks an E.164 number up among the account's.
func (a *Account) Number(ctx context.Context, number string) (n Number, owned bool, err error) {
	var page struct {
		Numbers []Number `json:"incoming_phone_numbers"`
	}
	if err := a.do(ctx, "/IncomingPhoneNumbers.json?PhoneNumber="+url.QueryEscape(number), nil, &page); err != nil || len(page.Numbers) == 0 {
		return n, false, err
	}
	return page.Numbers[0], true, nil
}

// HasToken reports whether this is the account's auth token.
func (a *Account) HasToken(authToken string) bool {
	return subtle.ConstantTimeCompare([]byte(a.token), []byte(authToken)) == 1
}

// SID names the account.
func (a *Account) SID() string { return a.sid }

// SignForm returns the signature that Twilio would give the account's request to a URL.
func (a *Account) SignForm(to string, form url.Values) string { return SignForm(a.token, to, form) }

// SignForm returns the signature of a form that is posted to a URL.
func SignForm(authToken, to string, form url.Values) string {
	return Sign(authToken, to+signedFields(form, distinctValues))
}
