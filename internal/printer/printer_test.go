package printer_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"voiced/internal/egress"
	"voiced/internal/escpos/escpostest"
	"voiced/internal/printer"
	"voiced/internal/store/storetest"
	"voiced/kitchen/delivery"
)

var must = storetest.Must

type checker interface{ Check(context.Context) error }

func wantResult(t *testing.T, got delivery.Result, outcome delivery.Outcome, detail string) {
	t.Helper()
	if got.Outcome != outcome || !strings.Contains(got.Detail, detail) || got.Final {
		t.Errorf("got %+v, want %s with %q", got, outcome, detail)
	}
}

func TestAFaultRefusesBeforeAPrintAndLeavesDoubtAfter(t *testing.T) {
	for words, state := range map[string]escpostest.State{
		"out of paper": {PaperOut: true}, "cover is open": {CoverOpen: true}, "jammed": {Jammed: true}, "offline": {Offline: true}, "printer": {HangsUp: true},
	} {
		p := escpostest.New(t, 42)
		r, m := open(t, p.Address, nil), messages()["pickup"]
		must(t, r.(checker).Check(t.Context()))
		p.SetAfterTicket(state)
		wantResult(t, r.Send(t.Context(), m), delivery.Unknown, words)
		wantResult(t, r.Send(t.Context(), m), delivery.Refused, words)
		if err := r.(checker).Check(t.Context()); err == nil || !strings.Contains(err.Error(), words) || len(p.Tickets()) != 1 {
			t.Errorf("%s: the check gave %v, after %d tickets", words, err, len(p.Tickets()))
		}
		p.Set(escpostest.State{PaperLow: true})
		wantResult(t, r.Send(t.Context(), m), delivery.Accepted, "nearly out")
	}
}

func TestASilentPrinterIsSentNothingUnlessItsOwnerSaysSo(t *testing.T) {
	p := escpostest.New(t, 42)
	p.Set(escpostest.State{Silent: true})
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	wantResult(t, open(t, p.Address, nil).Send(ctx, messages()["pickup"]), delivery.Refused, "the printer")
	wantResult(t, open(t, p.Address, map[string]string{"status": "off"}).Send(t.Context(), messages()["void"]), delivery.Accepted, "sent")
	if got := p.Await().Text(); !strings.Contains(got, "CANCELLED") {
		t.Errorf("it first printed %q", got)
	}
}

func TestAPrivateAddressNeedsTheOperatorsLeave(t *testing.T) {
	p := escpostest.New(t, 42)
	r, err := printer.Kind().Open(delivery.Settings{Address: p.Address, Dial: egress.Guard{}.Dial})
	must(t, err)
	got := r.Send(t.Context(), messages()["pickup"])
	if wantResult(t, got, delivery.Refused, "print relay"); got.RetryAfter != delivery.Never || len(p.Tickets()) > 0 {
		t.Errorf("got %+v and %q", got, p.Tickets())
	}
}

func TestTicketsSentAtOnceComeOutWhole(t *testing.T) {
	p := escpostest.New(t, 42)
	var all sync.WaitGroup
	for range 8 {
		r := open(t, p.Address, nil)
		all.Go(func() { wantResult(t, r.Send(t.Context(), messages()["pickup"]), delivery.Accepted, "sent") })
	}
	all.Wait()
	first := p.Await().String()
	for range 7 {
		if got := p.Await().String(); got != first {
			t.Fatalf("got\n%s\nafter\n%s", got, first)
		}
	}
}
