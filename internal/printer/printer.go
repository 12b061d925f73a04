// Package printer is the receiver that prints tickets on an ESC/POS printer:
// directly (Kind), or through a relay in the restaurant (RelayKind).
//
// A relay (relay.go) asks any node for work over HTTP (hub.go). The node that
// sends a ticket (relayed.go) leaves it in the database, where it is taken once.
package printer

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"

	"voiced/internal/escpos"
	"voiced/kitchen/delivery"
)

// Kind is a printer that the server can reach. Its address is a host, with a port if that is not 9100.
func Kind() delivery.Kind {
	return delivery.Kind{Name: "printer", Open: func(s delivery.Settings) (delivery.Receiver, error) {
		address, err := ParseAddress(s.Address)
		if err != nil {
			return nil, err
		}
		o, err := parseOptions(s.Options)
		return direct{o, escpos.Link{Address: address, Dial: s.Dial}}, err
	}}
}

var hostName = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,251}[A-Za-z0-9])?$`)

// ParseAddress returns a printer's host and port.
func ParseAddress(address string) (string, error) {
	address = strings.TrimPrefix(strings.TrimSpace(address), "tcp://")
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = strings.Trim(address, "[]"), "9100"
	}
	_, notIP := netip.ParseAddr(host)
	if n, err := strconv.ParseUint(port, 10, 16); err != nil || n == 0 || notIP != nil && (!hostName.MatchString(host) || strings.Trim(host, "0123456789.") == "") {
		return "", errors.New("a printer's address is like 192.168.1.50, or 192.168.1.50:9100 with its port")
	}
	return net.JoinHostPort(host, port), nil
}

type direct struct {
	options
	link escpos.Link
}

func (d direct) Send(ctx context.Context, m delivery.Message) delivery.Result {
	return resultOf(outcomeOf(d.link.Print(ctx, d.ticket(m), d.status)))
}

// Check says what stops the printer from printing, and prints nothing.
func (d direct) Check(ctx context.Context) error {
	if fault := d.link.Check(ctx, d.status); fault.Stops() {
		return errors.New(Advice(fault))
	}
	return nil
}

func outcomeOf(sent bool, fault escpos.Fault) (delivery.Outcome, escpos.Fault) {
	switch {
	case !sent:
		return delivery.Refused, fault
	case fault.Stops():
		return delivery.Unknown, fault
	}
	return delivery.Accepted, fault
}

// resultOf is never Final: a printer's fault is no reason to cancel an order.
func resultOf(outcome delivery.Outcome, fault escpos.Fault) delivery.Result {
	r := delivery.Result{Outcome: outcome, Detail: Advice(fault)}
	switch {
	case outcome == delivery.Accepted && fault == "":
		r.Detail = "the ticket was sent to the printer"
	case outcome == delivery.Unknown && (fault == escpos.Silent || fault == escpos.Dropped):
		r.Detail = "the printer stopped answering, so see whether the whole ticket came out"
	case outcome == delivery.Unknown:
		r.Detail += ", then see whether the whole ticket came out"
	case fault == escpos.Private:
		r.RetryAfter = delivery.Never
	}
	return r
}

var advice = map[escpos.Fault]string{
	escpos.Unreachable: "the printer cannot be reached: see that it is switched on, its network cable is in, and its address is right",
	escpos.Private:     "the printer's address is private: use a print relay, or list it in VOICED_ALLOW_PRIVATE",
	escpos.Busy:        "the printer is busy with other tickets",
	escpos.Silent:      "the printer does not answer: switch it off and on, or if it never answers, set its option status=off",
	escpos.Stranger:    "what is at the printer's address does not answer as an ESC/POS printer: check the address",
	escpos.Dropped:     "the printer hung up: another till may be using it",
	escpos.CoverOpen:   "the printer's cover is open: close it",
	escpos.PaperOut:    "the printer is out of paper: put in a new roll",
	escpos.Jammed:      "the printer's cutter is jammed: open it and clear the paper",
	escpos.Broken:      "the printer has an error: switch it off and on",
	escpos.Offline:     "the printer is offline: switch it off and on",
	escpos.PaperLow:    "the printer's paper is nearly out",
}

// Advice says what a fault is and what to do, for a cook.
func Advice(fault escpos.Fault) string {
	if words, known := advice[fault]; known {
		return words
	}
	return "the printer has a fault: look at its lights"
}
