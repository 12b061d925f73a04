// Package squarepos is a branch's Square account as a receiver: it puts each
// order in Square once, by catalog id, at the total that its caller was told.
// Payment links and menu sync reach the account through it.
package squarepos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/courier"
	"voiced/internal/square"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

// Kind is Square. Its address is the API's, and its secret an access token.
func Kind() delivery.Kind {
	return delivery.Kind{Name: store.KindSquare, Open: open, Deduplicates: true}
}

// What becomes of an order that is paid on collection, which Square would not show.
const (
	unpaidCash     = "cash"
	unpaidExternal = "external"
	unpaidHidden   = "hidden"
	unpaidSkip     = "skip"
)

// How a delivery is sent.
const (
	deliveryAsPickup = "pickup"
	deliveryPartner  = "partner"
)

// Account is a branch's Square account. It is safe for concurrent use.
type Account struct {
	*square.Client
	LocationID string
	// SignatureKey verifies webhooks. Without it, none is taken.
	SignatureKey string

	unpaid, deliveries string
	store              *store.Store
	receiver           store.Receiver
}

var (
	validLocation = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	validToken    = regexp.MustCompile(`^[!-~]+$`)
)

func open(s delivery.Settings) (delivery.Receiver, error) {
	a := &Account{LocationID: s.Options["location"], SignatureKey: s.Options["signature_key"], unpaid: s.Options["unpaid"], deliveries: s.Options["delivery"]}
	for _, name := range slices.Sorted(maps.Keys(s.Options)) {
		if !slices.Contains([]string{"location", "unpaid", "delivery", "signature_key"}, name) {
			return nil, fmt.Errorf("%.20q is not an option of Square: it has location, unpaid, delivery and signature_key", name)
		}
	}
	u, err := url.Parse(s.Address)
	switch {
	case err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || u.RawQuery != "":
		return nil, errors.New("the address of Square is " + square.Production + ", or https://connect.squareupsandbox.com for its sandbox")
	case u.Scheme == "http" && strings.HasPrefix(strings.ToLower(u.Hostname()), "connect.squareup"):
		return nil, errors.New("the address of Square must start with https://, or the access token would travel in the clear")
	case !validToken.MatchString(s.Secret):
		return nil, errors.New("the secret must be an access token, from Credentials in Square's Developer Console")
	case !validLocation.MatchString(a.LocationID):
		return nil, errors.New("set the option location to the location's id, from Locations in Square's Developer Console")
	case !slices.Contains([]string{unpaidCash, unpaidExternal, unpaidHidden, unpaidSkip}, a.unpaid):
		return nil, errors.New("only paid orders show in Square, so set the option unpaid for those paid on collection: " +
			"cash or external shows them, and books the money before you have it; hidden sends them unpaid and unseen; skip leaves them out")
	case a.deliveries != deliveryAsPickup && a.deliveries != deliveryPartner:
		return nil, errors.New("deliveries show in Square only for its partners, so set the option delivery: " +
			"pickup sends one as a pickup with the address in its note; partner sends it as a delivery")
	case s.Dial == nil:
		return nil, errors.New("a Square receiver needs a way to dial")
	}
	a.Client = square.New(u.Scheme+"://"+u.Host, s.Secret, s.Dial)
	return a, nil
}

// Keep is courier.Keeper's.
func (a *Account) Keep(s *store.Store, r store.Receiver) {
	a.store, a.receiver = s, r
	a.OnUnauthorized = func(ctx context.Context, e *square.Error) {
		_ = s.RaiseTokenRefused(ctx, r, e.Error()+".") // The next request tries again.
	}
}

// Check asks Square whether the token and the location will do for the branch. It makes nothing, there or here.
func (a *Account) Check(ctx context.Context) error {
	quiet := *a.Client
	quiet.OnUnauthorized = nil
	location, err := quiet.Location(ctx, a.LocationID)
	switch {
	case square.Has(err, square.CodeNotFound):
		return errors.New("the account has no such location: set the option location to an id from Locations in Square's Developer Console")
	case err != nil:
		return err
	case location.Status != "ACTIVE":
		return errors.New("the location is not active: activate it in Square's Dashboard")
	}
	b, err := a.store.Snapshot(ctx, a.receiver.Branch)
	if err != nil || b.MenuVersion == "" {
		return err
	}
	m, err := a.store.Menu(ctx, b.MenuVersion)
	if err == nil && m.Currency != location.Currency {
		return fmt.Errorf("the menu is in %s and the location is not: sync the menu from Square, or use another location", m.Currency)
	}
	return err
}

// ErrNoAccount is for a branch that has no receiver of this kind.
var ErrNoAccount = errors.New("the branch has no Square account: add it as a receiver first")

// Accounts finds branches' accounts.
type Accounts struct {
	Store   *store.Store
	Courier *courier.Service
}

// Of returns a branch's account.
func (as Accounts) Of(ctx context.Context, branchID string) (*Account, error) {
	all, err := as.Store.Receivers(ctx, branchID)
	i := slices.IndexFunc(all, func(r store.Receiver) bool { return r.Kind == store.KindSquare })
	if i < 0 {
		return nil, cmp.Or(err, ErrNoAccount)
	}
	opened, err := as.Courier.Open(all[i])
	if a, ok := opened.(*Account); ok {
		return a, nil
	}
	return nil, cmp.Or(err, ErrNoAccount)
}
