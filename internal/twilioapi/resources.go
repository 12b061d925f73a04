package twilioapi

import (
	"context"
	"net/url"
	"regexp"
	"strconv"
	"time"
)

// MaxBody is the most characters in a text.
const MaxBody = 1600

const maxValidity = 36000 * time.Second

var service = regexp.MustCompile(`^MG[0-9a-fA-F]{32}$`)

// IsService reports whether a sender is a Messaging Service, and not a number.
func IsService(sender string) bool { return service.MatchString(sender) }

// Text is a message to send.
type Text struct {
	// From is a number or a Messaging Service.
	From, To, Body string
	// Callback, if set, is told each later status.
	Callback string
	// Life, if set, is how long Twilio may keep it queued.
	Life time.Duration
}

// Message is a text as Twilio has it.
type Message struct {
	SID       string `json:"sid"`
	Status    string `json:"status"`
	ErrorCode int    `json:"error_code"`
}

// Send queues a text at Twilio. Like every request here, it fails with an *Error.
func (a *Account) Send(ctx context.Context, t Text) (m Message, err error) {
	form := url.Values{"To": {t.To}, "Body": {t.Body}}
	if IsService(t.From) {
		form.Set("MessagingServiceSid", t.From)
	} else {
		form.Set("From", t.From)
	}
	if t.Callback != "" {
		form.Set("StatusCallback", t.Callback)
	}
	if t.Life != 0 {
		form.Set("ValidityPeriod", seconds(min(max(t.Life, time.Second), maxValidity)))
	}
	err = a.do(ctx, "/Messages.json", form, &m)
	return m, err
}

// Message returns how a text stands.
func (a *Account) Message(ctx context.Context, sid string) (m Message, err error) {
	err = a.do(ctx, "/Messages/"+url.PathEscape(sid)+".json", nil, &m)
	return m, err
}

// Call is a call as Twilio has it.
type Call struct {
	SID    string `json:"sid"`
	Status string `json:"status"`
	// AnsweredBy is human, fax, unknown, or starts with machine.
	AnsweredBy string `json:"answered_by"`
}

// Dial rings a number, and runs some TwiML for whoever or whatever answers.
func (a *Account) Dial(ctx context.Context, from, to, twiML string, ring time.Duration) (c Call, err error) {
	err = a.do(ctx, "/Calls.json", url.Values{"From": {from}, "To": {to}, "Twiml": {twiML}, "Timeout": {seconds(ring)}, "MachineDetection": {"Enable"}}, &c)
	return c, err
}

// Call returns how a call stands.
func (a *Account) Call(ctx context.Context, sid string) (c Call, err error) {
	err = a.do(ctx, "/Calls/"+url.PathEscape(sid)+".json", nil, &c)
	return c, err
}

func seconds(d time.Duration) string { return strconv.Itoa(int(d / time.Second)) }
