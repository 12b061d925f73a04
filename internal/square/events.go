package square

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
)

// SignatureHeader holds a webhook's signature.
const SignatureHeader = "X-Square-Hmacsha256-Signature"

// Event is a webhook's body. Events come more than once, and in any order.
type Event struct {
	Type string `json:"type"`
	Data struct {
		Object struct {
			Payment *Payment `json:"payment"`
			Refund  *Refund  `json:"refund"`
		} `json:"object"`
	} `json:"data"`
}

// The errors of ReadEvent.
var (
	ErrSignature = errors.New("the signature is not that of this address and body")
	ErrNoEvent   = errors.New("the body is not an event")
)

// ReadEvent verifies and reads a webhook. The address is the subscription's, exactly as Square has it.
func ReadEvent(key, address, signature string, body []byte) (Event, error) {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(address))
	mac.Write(body)
	if key == "" || !hmac.Equal([]byte(signature), base64.StdEncoding.AppendEncode(nil, mac.Sum(nil))) {
		return Event{}, ErrSignature
	}
	var e Event
	if json.Unmarshal(body, &e) != nil || e.Type == "" {
		return Event{}, ErrNoEvent
	}
	return e, nil
}
