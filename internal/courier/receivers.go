package courier

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"voiced/internal/store"
	"voiced/kitchen/delivery"
	"voiced/order"
)

// Settings are the part of a receiver that is encrypted.
type Settings struct {
	Address string            `json:"address"`
	Secret  string            `json:"secret,omitempty"`
	Options map[string]string `json:"options,omitempty"`
}

// The limits of a receiver that sets none.
const (
	DefaultAttempts        = 10
	DefaultDeadlineMinutes = 5
)

const maxSettings = 8 << 10

var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,62}$`)

// AddReceiver checks a receiver and stores it, filling in its ID, Host and
// Sealed. If it made a secret it returns it, and nothing returns it again.
func (s *Service) AddReceiver(ctx context.Context, r store.Receiver, settings Settings, actor string) (madeSecret string, err error) {
	r.MaxAttempts, r.DeadlineMinutes = cmp.Or(r.MaxAttempts, DefaultAttempts), cmp.Or(r.DeadlineMinutes, DefaultDeadlineMinutes)
	kind, err := s.kind(r.Kind)
	switch {
	case err != nil:
		return "", err
	case !validName.MatchString(r.Name):
		return "", errors.New("a receiver's name must be 1 to 63 lower-case letters, digits, - or _")
	case r.MaxAttempts < 1 || r.MaxAttempts > 100:
		return "", fmt.Errorf("%d attempts is outside 1 to 100", r.MaxAttempts)
	case r.DeadlineMinutes < 1 || r.DeadlineMinutes > 120:
		return "", fmt.Errorf("a deadline of %d minutes is outside 1 to 120", r.DeadlineMinutes)
	}
	settings.Address, settings.Secret = strings.TrimSpace(settings.Address), strings.TrimSpace(settings.Secret)
	if settings.Secret == "" && kind.NewSecret != nil {
		madeSecret = kind.NewSecret()
		settings.Secret = madeSecret
	}
	r.Deduplicates = r.Deduplicates || kind.Deduplicates
	r.ID, r.Host = uuid.Must(uuid.NewV7()).String(), hostOf(settings.Address)
	if r.Sealed, r.RelayDigest, err = s.seal(kind, r.ID, settings); err != nil {
		return "", err
	}
	if err := s.store.AddReceiver(ctx, r, actor); err != nil {
		return "", err
	}
	return madeSecret, nil
}

// seal checks a receiver's settings, and encrypts them.
func (s *Service) seal(kind delivery.Kind, id string, settings Settings) (sealed []byte, relayDigest string, err error) {
	plain, err := json.Marshal(settings)
	if err != nil {
		return nil, "", err
	} else if len(plain) > maxSettings {
		return nil, "", fmt.Errorf("a receiver's address, secret and options must fit in %d bytes", maxSettings)
	}
	opened, err := kind.Open(s.dialling(settings))
	if err != nil {
		return nil, "", err
	}
	if relay, ok := opened.(interface{ RelayDigest() string }); ok {
		relayDigest = relay.RelayDigest()
	}
	sealed, err = s.cfg.Key.Seal(plain, id)
	return sealed, relayDigest, err
}

func (s *Service) unseal(r store.Receiver) (kind delivery.Kind, settings Settings, err error) {
	if kind, err = s.kind(r.Kind); err != nil {
		return kind, settings, err
	}
	plain, err := s.cfg.Key.Open(r.Sealed, r.ID)
	if err == nil && json.Unmarshal(plain, &settings) != nil {
		err = errors.New("its settings cannot be read")
	}
	return kind, settings, err
}

func (s *Service) named(ctx context.Context, branchID, name string) (store.Receiver, error) {
	all, err := s.store.Receivers(ctx, branchID)
	if i := slices.IndexFunc(all, func(r store.Receiver) bool { return r.Name == name }); i >= 0 {
		return all[i], nil
	}
	return store.Receiver{}, cmp.Or(err, fmt.Errorf("%w: %.70q", store.ErrNoReceiver, name))
}

// ChangeReceiver replaces a receiver's secret, unless that is empty, and the options that are given: one with
// no value is taken out. Unlike one that is added again, it still knows the tickets that it was sent.
func (s *Service) ChangeReceiver(ctx context.Context, branchID, name, secret string, options map[string]string, actor string) error {
	if secret = strings.TrimSpace(secret); secret == "" && len(options) == 0 {
		return errors.New("nothing was changed: give a secret or an option")
	}
	r, err := s.named(ctx, branchID, name)
	if err != nil {
		return err
	}
	kind, settings, err := s.unseal(r)
	if err != nil {
		return err
	}
	merged := map[string]string{}
	maps.Copy(merged, settings.Options)
	maps.Copy(merged, options)
	maps.DeleteFunc(merged, func(_, value string) bool { return value == "" })
	sealed, relayDigest, err := s.seal(kind, r.ID, Settings{Address: settings.Address, Secret: cmp.Or(secret, settings.Secret), Options: merged})
	if err != nil {
		return err
	} else if relayDigest != "" && secret != "" {
		return errors.New("a print relay's token cannot be changed: remove the receiver and add it again")
	}
	return s.store.ResealReceiver(ctx, r, sealed, actor)
}

// hostOf leaves out the rest of an address, which often serves as a password.
func hostOf(address string) string {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	if u, err := url.Parse(address); err == nil {
		return u.Host
	}
	return ""
}

func (s *Service) kind(name string) (delivery.Kind, error) {
	var names []string
	for _, k := range s.cfg.Kinds {
		if k.Name == name {
			return k, nil
		}
		names = append(names, k.Name)
	}
	return delivery.Kind{}, fmt.Errorf("%.40q is not a kind of receiver: use %s", name, strings.Join(names, ", "))
}

func (s *Service) dialling(settings Settings) delivery.Settings {
	return delivery.Settings{Address: settings.Address, Secret: settings.Secret, Options: settings.Options, Dial: s.cfg.Guard.Dial}
}

// Receiver is Book's. One that cannot be opened refuses everything, and so ends with a person.
func (s *Service) Receiver(ctx context.Context, receiverID string) (delivery.Receiver, error) {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	r, err := s.store.Receiver(ctx, receiverID)
	if err != nil {
		return nil, err
	}
	if r.Sealed == nil {
		return closed{Outcome: delivery.Refused, RetryAfter: delivery.Never, Detail: "the receiver was removed"}, nil
	}
	receiver, unopened := s.Open(r)
	if unopened != nil { // another node may have the key, or know the kind
		receiver = closed{Outcome: delivery.Refused, Detail: unopened.Error()}
	}
	return receiver, nil
}

// Open returns a stored receiver, ready to use, or why it cannot be. Its error quotes no secret.
func (s *Service) Open(r store.Receiver) (delivery.Receiver, error) {
	kind, settings, err := s.unseal(r)
	if err != nil {
		return nil, err
	}
	receiver, err := kind.Open(s.dialling(settings))
	if keeper, ok := receiver.(Keeper); ok {
		keeper.Keep(s.store, r)
	}
	return receiver, err
}

// Keeper is a receiver that keeps records of its own. Open tells it where, and which receiver it is.
type Keeper interface {
	Keep(*store.Store, store.Receiver)
}

type closed delivery.Result

func (c closed) Send(context.Context, delivery.Message) delivery.Result { return delivery.Result(c) }

// TestReceiver sends one message of type delivery.Test, with a sample order.
func (s *Service) TestReceiver(ctx context.Context, branchID, name, actor string) (delivery.Result, error) {
	stored, err := s.named(ctx, branchID, name)
	if err != nil {
		return delivery.Result{}, err
	}
	receiver, err := s.Open(stored)
	if err != nil {
		return delivery.Result{}, err
	}
	var now time.Time
	if err := s.store.Transact(ctx, func(tx *store.Tx) error {
		b, err := tx.Snapshot(ctx, branchID)
		if err != nil {
			return err
		}
		now = b.Local(time.Now().Truncate(time.Second))
		return tx.Log(ctx, store.Action{Branch: branchID, Actor: actor, Action: "test_receiver", Subject: stored.ID})
	}); err != nil {
		return delivery.Result{}, err
	}
	key := make([]byte, 20)
	_, _ = rand.Read(key) // which never fails
	ctx, cancel := context.WithTimeout(ctx, s.cfg.Timing.Timeout)
	defer cancel()
	return receiver.Send(ctx, delivery.Message{Key: hex.EncodeToString(key), Type: delivery.Test, At: now, Order: delivery.Order{
		ID: "test", Branch: branchID, Revision: 1, Total: "0.00", Currency: "XTS", Name: "Test", Allergies: []string{}, PlacedAt: now, ReadyAt: now,
		Lines: []order.Line{{SKU: "TEST", Quantity: 1}}, Ticket: []order.TicketLine{{Quantity: 1, Name: "TEST: do not make", Price: "0.00"}},
	}}), nil
}
