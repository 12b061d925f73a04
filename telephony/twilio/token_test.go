package twilio

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestToken(t *testing.T) {
	now := time.Unix(1_800_000_000, 0)
	want := grant{strings.Repeat("S", 28), "+123456789012345", "+123456789012346", "a b." + strings.Repeat("x", maxField-4), now.Add(tokenLife)}
	tokens := newTokens(authToken)
	token := tokens.issue("CA1", want)
	if got, err := tokens.check("CA1", token, now); got != want || len("token"+token) >= 500 {
		t.Errorf("a token of %d characters gave %+v, %v", len(token), got, err)
	}
	if _, err := tokens.check("CA1", token, want.expires); !errors.Is(err, errExpiredToken) {
		t.Errorf("when expired: %v", err)
	}
	bad := []string{"", ".", tokens.issue("CA2", want), newTokens("other").issue("CA1", want)}
	for i := range token {
		bad = append(bad, token[:i], token[:i]+string(token[i]^1)+token[i+1:])
	}
	for _, token := range bad {
		if _, err := tokens.check("CA1", token, now); !errors.Is(err, errBadToken) {
			t.Errorf("%q: %v", token, err)
		}
	}
	if _, err := newTokens("").check("CA1", newTokens("").issue("CA1", want), now); err == nil {
		t.Error("with no auth token, anyone can issue a stream token")
	}
}

func TestStreamsOutlastTheirTokenAndAreThenForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s streams
		key := streamKey{"CA1", "s"}
		s.claim(key)
		s.release(key, time.Now().Add(tokenLife))
		time.Sleep(tokenLife)
		if s.claim(key) {
			t.Error("forgotten while its token was good")
		}
		time.Sleep(2 * time.Minute)
		if !s.claim(key) {
			t.Error("never forgotten")
		}
	})
}
