package square_test

import (
	"errors"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"voiced/internal/egress"
	"voiced/internal/square"
	"voiced/internal/square/squaretest"
)

var loopback = egress.Guard{netip.MustParsePrefix("127.0.0.1/32")}

func tea(edit func(*square.Order)) square.Order {
	o := square.Order{LocationID: squaretest.Location, LineItems: []square.LineItem{{Name: "Tea", Quantity: 2, BasePrice: &square.Money{Amount: 150, Currency: "USD"}}}}
	edit(&o)
	return o
}

func TestErrorsSayWhatMayBeDoneNext(t *testing.T) {
	server := squaretest.New(t)
	client := square.New(server.URL, squaretest.Token, loopback.Dial)
	create := func(c *square.Client, key string, edit func(*square.Order), faults ...squaretest.Fault) error {
		server.Fail(squaretest.CreateOrder, faults...)
		request, err := square.OrderRequest(key, tea(edit))
		if err == nil {
			_, err = c.CreateOrder(t.Context(), request)
		}
		return err
	}
	same := func(*square.Order) {}
	for _, c := range []struct {
		err                       error
		words                     string
		inDoubt, lasting, invalid bool
	}{
		{create(client, "a", same, squaretest.LoseAnswer), "no reply came", true, false, false},
		{create(client, "a", same, squaretest.FailAfter), "500", true, false, false},
		{create(client, "a", same, squaretest.RateLimit), "429", false, false, false},
		{create(client, "a", func(o *square.Order) { o.TicketName = "other" }), "another request under this key", true, true, false},
		{create(client, "b", func(o *square.Order) { o.TicketName = strings.Repeat("x", 31) }), "too long", false, true, true},
		{create(client, strings.Repeat("k", 193), same), "too long", false, true, true},
		{create(client, "c", func(o *square.Order) { o.LineItems[0].BasePrice.Currency = "CAD" }), "another currency", false, true, true},
		{create(square.New(server.URL, "wrong", loopback.Dial), "d", same), "access token", false, true, false},
		{create(square.New(server.URL, squaretest.Token, egress.Guard{}.Dial), "e", same), "VOICED_ALLOW_PRIVATE", false, true, false},
	} {
		e, ok := errors.AsType[*square.Error](c.err)
		if !ok || !strings.Contains(e.Error(), c.words) || e.InDoubt() != c.inDoubt || square.Lasting(e) != c.lasting || square.Invalid(e) != c.invalid {
			t.Errorf("got %#v, want %+v", c.err, c)
		}
	}
	if orders := server.Orders(); len(orders) != 1 || orders[0].Total.Amount != 300 {
		t.Errorf("Square has %+v", orders)
	}
}

func TestTheStandInWantsAVersionAndKnownFields(t *testing.T) {
	server := squaretest.New(t)
	for version, code := range map[string]string{"": "INVALID_SQUARE_VERSION_FORMAT", square.Version: "BAD_REQUEST"} {
		r, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/v2/orders/calculate", strings.NewReader(`{"order": {"locaton_id": "L1"}}`))
		r.Header = http.Header{"Authorization": {"Bearer " + squaretest.Token}, "Square-Version": {version}, "Content-Type": {"application/json"}}
		response, err := http.DefaultClient.Do(r)
		if err != nil {
			t.Fatal(err)
		}
		if body, _ := io.ReadAll(response.Body); response.Body.Close() != nil || !strings.Contains(string(body), code) {
			t.Errorf("got %s, want %s", body, code)
		}
	}
}

const address = "https://voiced.example/square/webhook/main"

func signed(t testing.TB, body []byte) string {
	return squaretest.Event(body).Request(t, address).Header.Get(square.SignatureHeader)
}

func TestReadEvent(t *testing.T) {
	body := []byte(`{"type": "payment.updated", "data": {"object": {"payment": {"id": "p", "amount_money": {"amount": 5, "currency": "USD"}}}}}`)
	signature := signed(t, body)
	if e, err := square.ReadEvent(squaretest.SignatureKey, address, signature, body); err != nil || e.Data.Object.Payment.Amount.Amount != 5 {
		t.Errorf("got %+v, %v", e, err)
	}
	for name, c := range map[string][4]string{
		"another key":     {"other", address, signature, string(body)},
		"no key":          {"", address, signature, string(body)},
		"another address": {squaretest.SignatureKey, address + "2", signature, string(body)},
		"another body":    {squaretest.SignatureKey, address, signature, string(body) + " "},
		"no body":         {squaretest.SignatureKey, address, "", ""},
	} {
		if _, err := square.ReadEvent(c[0], c[1], c[2], []byte(c[3])); !errors.Is(err, square.ErrSignature) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzReadEvent(f *testing.F) {
	for _, seed := range []string{``, `null`, `{"type": "refund.updated", "data": {"object": {"refund": {}}}}`, `{"type": "x", "data": 1}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		if e, err := square.ReadEvent(squaretest.SignatureKey, address, signed(t, body), body); errors.Is(err, square.ErrSignature) || (err == nil) == (e.Type == "") {
			t.Errorf("got %+v, %v", e, err)
		}
	})
}
