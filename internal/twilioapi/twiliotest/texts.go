package twiliotest

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Text is a message that the stand-in took.
type Text struct {
	SID, To, Body string
	callback      string
	status        string
	code          int
}

func (t *Text) resource() any {
	resource := map[string]any{"sid": t.SID, "to": t.To, "from": Number, "body": t.Body, "status": t.status, "error_code": nil}
	if t.code != 0 {
		resource["error_code"] = t.code
	}
	return resource
}

func (s *Server) createText(r *http.Request) (any, int) {
	form := r.PostForm
	t := &Text{SID: newSID("SM"), To: form.Get("To"), Body: form.Get("Body"), callback: form.Get("StatusCallback"), status: "queued"}
	callback, err := url.Parse(t.callback)
	switch {
	case !only(form, "To", "From", "MessagingServiceSid", "Body", "StatusCallback", "ValidityPeriod"), !within(form, "ValidityPeriod", 1, 36000):
		return nil, 20001
	case t.To == "":
		return nil, 21604
	case !e164.MatchString(t.To):
		return nil, 21211
	case form.Has("MessagingServiceSid"): // the account has none
		return nil, 21701
	case !form.Has("From"):
		return nil, 21603
	case form.Get("From") != Number:
		return nil, 21606
	case t.Body == "":
		return nil, 21602
	case utf8.RuneCountInString(t.Body) > 1600:
		return nil, 21617
	case form.Has("StatusCallback") && (err != nil || callback.Host == "" || !strings.HasPrefix(callback.Scheme, "http")):
		return nil, 21609
	case s.optedOut[t.To]:
		return nil, 21610
	}
	s.texts = append(s.texts, t)
	s.announce()
	return t.resource(), 0
}

func (s *Server) fetchText(r *http.Request) (any, int) {
	if i := slices.IndexFunc(s.texts, func(t *Text) bool { return t.SID+".json" == r.PathValue("file") }); i >= 0 {
		return s.texts[i].resource(), 0
	}
	return nil, 20404
}

// Texts returns every text that was taken, oldest first.
func (s *Server) Texts() (texts []Text) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range s.texts {
		texts = append(texts, *t)
	}
	return texts
}

// AwaitText returns the first text that has some words in it, once there is one.
func (s *Server) AwaitText(words string) (text Text) {
	s.t.Helper()
	s.await("a text with "+strconv.Quote(words), func() bool {
		i := slices.IndexFunc(s.texts, func(t *Text) bool { return strings.Contains(t.Body, words) })
		if i >= 0 {
			text = *s.texts[i]
		}
		return i >= 0
	})
	return text
}

// Settle gives a text a status and any error code, as if its callback were lost.
func (s *Server) Settle(text Text, status string, code int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.texts[slices.IndexFunc(s.texts, func(t *Text) bool { return t.SID == text.SID })]
	t.status, t.code = status, code
}

// Report is Settle, with the callback.
func (s *Server) Report(text Text, status string, code int) {
	s.t.Helper()
	s.Settle(text, status, code)
	form := url.Values{"MessageSid": {text.SID}, "MessageStatus": {status}, "From": {Number}, "To": {text.To}}
	if code != 0 {
		form.Set("ErrorCode", strconv.Itoa(code))
	}
	if answer, body := s.Post(text.callback, form); answer/100 != 2 {
		s.t.Errorf("the status callback got %d: %s", answer, body)
	}
}

// Reply is someone texting the account's number, whose webhook is at a URL, or
// nowhere if that is empty. Twilio acts on STOP and START itself.
func (s *Server) Reply(webhook, from, body string) {
	s.t.Helper()
	s.mu.Lock()
	if word := strings.ToUpper(strings.TrimSpace(body)); word == "STOP" || word == "START" {
		s.optedOut[from] = word == "STOP"
	}
	s.mu.Unlock()
	if webhook == "" {
		return
	}
	if status, answer := s.Post(webhook, url.Values{"MessageSid": {newSID("SM")}, "From": {from}, "To": {Number}, "Body": {body}}); status != http.StatusOK {
		s.t.Errorf("the message webhook got %d: %s", status, answer)
	}
}
