package web

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/auth"
)

func TestStreamsAreLimited(t *testing.T) {
	l := newLimits()
	refusal := func(branchID string) int {
		_, err := l.openStream(branchID)
		status, _ := Meaning(err)
		return status
	}
	var leave func()
	for i := range maxStreams {
		var err error
		if leave, err = l.openStream(fmt.Sprint(i / maxBranchStreams)); err != nil {
			t.Fatal(err)
		}
	}
	if branch, server := refusal("0"), refusal("new"); branch != 429 || server != 503 {
		t.Errorf("a full branch gets %d, and a full server %d", branch, server)
	}
	leave()
	if _, err := l.openStream("new"); err != nil {
		t.Error(err)
	}
}

func TestRequestsAreLimitedByCredential(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimits()
		allowed := func(who auth.Principal) (n int) {
			for n < 2*requestBurst && l.request(who) == nil {
				n++
			}
			return n
		}
		till := auth.Principal{Actor: "token:a"}
		first, other := allowed(till), allowed(auth.Principal{Actor: "token:b"})
		time.Sleep(time.Second)
		if later := allowed(till); first != requestBurst || other != requestBurst || later != requestsASecond {
			t.Errorf("%d at first, %d for another, and %d a second later", first, other, later)
		}
	})
}
