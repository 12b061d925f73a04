package twiliotest

import (
	"encoding/xml"
	"net/http"
	"slices"
)

// Call is a call that the stand-in was asked to place. It rings until End.
type Call struct {
	SID, From, To      string
	detects            bool
	status, answeredBy string
}

func (c *Call) resource() any {
	resource := map[string]any{"sid": c.SID, "from": c.From, "to": c.To, "status": c.status, "answered_by": nil}
	if c.detects && c.answeredBy != "" {
		resource["answered_by"] = c.answeredBy
	}
	return resource
}

func (s *Server) createCall(r *http.Request) (any, int) {
	form := r.PostForm
	c := &Call{SID: newSID("CA"), From: form.Get("From"), To: form.Get("To"), detects: form.Get("MachineDetection") == "Enable", status: "queued"}
	var twiML struct {
		XMLName xml.Name `xml:"Response"`
	}
	switch {
	case !only(form, "To", "From", "Twiml", "Timeout", "MachineDetection"), !within(form, "Timeout", 1, 600):
		return nil, 20001
	case c.To == "":
		return nil, 21201
	case !e164.MatchString(c.To):
		return nil, 21211
	case c.From != Number:
		return nil, 21210
	case len(form.Get("Twiml")) > 4000 || xml.Unmarshal([]byte(form.Get("Twiml")), &twiML) != nil:
		return nil, 21205
	}
	s.calls = append(s.calls, c)
	s.announce()
	return c.resource(), 0
}

func (s *Server) fetchCall(r *http.Request) (any, int) {
	if i := slices.IndexFunc(s.calls, func(c *Call) bool { return c.SID+".json" == r.PathValue("file") }); i >= 0 {
		return s.calls[i].resource(), 0
	}
	return nil, 20404
}

// AwaitCall returns the oldest call that is ringing, once there is one.
func (s *Server) AwaitCall() (call Call) {
	s.t.Helper()
	s.await("a call", func() bool {
		i := slices.IndexFunc(s.calls, func(c *Call) bool { return c.status == "queued" })
		if i >= 0 {
			call = *s.calls[i]
		}
		return i >= 0
	})
	return call
}

// End gives a call its last status, such as completed, busy or no-answer, and says who answered, if anyone.
func (s *Server) End(call Call, status, answeredBy string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.calls[slices.IndexFunc(s.calls, func(c *Call) bool { return c.SID == call.SID })]
	c.status, c.answeredBy = status, answeredBy
}
