package webhook

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"voiced/internal/egress"
	"voiced/kitchen/delivery"
)

var loopback = egress.Guard{netip.MustParsePrefix("127.0.0.1/32")}

func serve(t *testing.T, handle http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server
}

const key = "twenty-four bytes of key"

func send(ctx context.Context, t *testing.T, guard egress.Guard, url string) delivery.Result {
	t.Helper()
	r, err := open(delivery.Settings{Address: url + "/hidden", Secret: "whsec_" + base64.StdEncoding.EncodeToString([]byte(key)), Dial: guard.Dial})
	if err != nil {
		t.Fatal(err)
	}
	result := r.Send(ctx, delivery.Message{Key: "k1", Type: delivery.Placed, At: time.Unix(86400, 0), Order: delivery.Order{ID: "o1"}})
	if strings.Contains(result.Detail, "hidden") {
		t.Errorf("%q shows the URL", result.Detail)
	}
	return result
}

func TestTheBodyIsSigned(t *testing.T) {
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mac := hmac.New(sha256.New, []byte(key))
		fmt.Fprintf(mac, "k1.%s.%s", r.Header.Get("webhook-timestamp"), body)
		if r.Header.Get("webhook-id") != "k1" || r.Header.Get("webhook-signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) ||
			!strings.HasPrefix(string(body), `{"type":"order.placed","timestamp":"1970-01-02T00:00:00Z","data":{"id":"o1",`) {
			t.Errorf("got %v %s", r.Header, body)
		}
	})
	if result := send(t.Context(), t, loopback, server.URL); result.Outcome != delivery.Accepted {
		t.Errorf("got %+v", result)
	}
}

func TestRepliesAreReadWithCaution(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	const wait = 7 * time.Second
	for want, statuses := range map[delivery.Result][]int{
		{Outcome: delivery.Accepted, RetryAfter: wait}:             {200, 202, 204},
		{Outcome: delivery.Refused, RetryAfter: wait}:              {400, 401, 404, 429, 503},
		{Outcome: delivery.Refused, RetryAfter: wait, Final: true}: {422},
		{Outcome: delivery.Refused, RetryAfter: delivery.Never}:    {301, 307, 308, 410},
		{Outcome: delivery.Unknown, RetryAfter: wait}:              {409, 500, 502, 504},
		{Outcome: delivery.Unknown, RetryAfter: delivery.Never}:    {302, 303},
	} {
		for _, status := range statuses {
			got := send(t.Context(), t, loopback, serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", elsewhere.URL)
				w.Header().Set("Retry-After", "7")
				w.WriteHeader(status)
			}).URL)
			if got.Detail = ""; got != want {
				t.Errorf("%d gave %+v, want %+v", status, got, want)
			}
		}
	}
}

func TestOnlyWhatWasNeverSentIsRefused(t *testing.T) {
	unreachable := func(http.ResponseWriter, *http.Request) { t.Error("the request arrived") }
	guarded, untrusted := serve(t, unreachable), httptest.NewTLSServer(http.HandlerFunc(unreachable))
	defer untrusted.Close()
	for _, url := range []string{guarded.URL, strings.Replace(guarded.URL, "127.0.0.1", "localhost", 1)} {
		if got := send(t.Context(), t, nil, url); got.Outcome != delivery.Refused || got.Final || !strings.Contains(got.Detail, "private") {
			t.Errorf("%s gave %+v, want it refused as private", url, got)
		}
	}
	if got := send(t.Context(), t, loopback, untrusted.URL); got.Outcome != delivery.Refused || !strings.Contains(got.Detail, "certificate") {
		t.Errorf("an untrusted certificate gave %+v", got)
	}

	ctx, timeOut := context.WithCancel(t.Context())
	silent := serve(t, func(http.ResponseWriter, *http.Request) {
		timeOut()
		<-t.Context().Done()
	})
	if got := send(ctx, t, loopback, silent.URL); got.Outcome != delivery.Unknown {
		t.Errorf("silence gave %+v", got)
	}
}

func TestBadSettingsAreNamedAndNotQuoted(t *testing.T) {
	for want, s := range map[string]delivery.Settings{
		"address": {Address: "ftp://pos.test/hidden", Secret: newSecret()},
		"secret":  {Address: "https://pos.test", Secret: "whsec_hidden"},
		"options": {Address: "https://pos.test", Secret: newSecret(), Options: map[string]string{"a": "hidden"}},
	} {
		s.Dial = loopback.Dial
		if _, err := open(s); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hidden") {
			t.Errorf("got %v, want an error about the %s", err, want)
		}
	}
}
