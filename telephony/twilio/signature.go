package twilio

import (
	"errors"
	"net/http"
	"net/url"

	"voiced/internal/twilioapi"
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
	case !twilioapi.Signed(s.AuthToken, base, r, form):
		return errBadSignature
	}
	return nil
}
