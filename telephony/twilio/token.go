package twilio

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"voiced/telephony/internal/socket"
)

// tokenLife covers Twilio's time to connect, and clocks that differ between nodes.
const tokenLife = 2 * time.Minute

const (
	errBadToken     socket.Violation = "the stream token is missing, or is not this call's"
	errExpiredToken socket.Violation = "the stream token has expired"
	errUsedToken    socket.Violation = "the stream token has been used"
)

// grant is what a stream token carries from the webhook to the socket.
type grant struct {
	// stream is our own id for the stream, which its action's URL ends with.
	stream                  string
	from, forwardedFrom, to string
	expires                 time.Time
}

// tokens signs grants. The upgrade's signature is the same for every call, so
// only the token shows that a socket belongs to a webhook. It needs no storage,
// and every node with the same auth token accepts it.
type tokens struct{ key []byte }

func newTokens(authToken string) tokens {
	if authToken == "" {
		authToken = rand.Text()
	}
	key := sha256.Sum256([]byte("voiced stream token 1\x00" + authToken))
	return tokens{key[:]}
}

func (t tokens) issue(callSid string, g grant) string {
	// The dialled number is last, as it alone may hold a space.
	fields := strings.Join([]string{g.stream, strconv.FormatInt(g.expires.Unix(), 10), g.from, g.forwardedFrom, g.to}, " ")
	body := base64.RawURLEncoding.EncodeToString([]byte(fields))
	return body + "." + t.mac(callSid, body)
}

func (t tokens) check(callSid, token string, now time.Time) (grant, error) {
	body, mac, _ := strings.Cut(token, ".")
	if !hmac.Equal([]byte(mac), []byte(t.mac(callSid, body))) {
		return grant{}, errBadToken
	}
	text, err := base64.RawURLEncoding.DecodeString(body)
	fields := strings.SplitN(string(text), " ", 5)
	if err != nil || len(fields) != 5 {
		return grant{}, errBadToken
	}
	seconds, err := strconv.ParseInt(fields[1], 10, 64)
	if err != nil {
		return grant{}, errBadToken
	}
	g := grant{stream: fields[0], expires: time.Unix(seconds, 0), from: fields[2], forwardedFrom: fields[3], to: fields[4]}
	if !now.Before(g.expires) {
		return grant{}, errExpiredToken
	}
	return g, nil
}

func (t tokens) mac(callSid, body string) string {
	mac := hmac.New(sha256.New, t.key)
	mac.Write([]byte(body + "." + callSid))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
