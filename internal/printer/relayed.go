package printer

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"regexp"
	"time"

	"voiced/internal/escpos"
	"voiced/internal/secret"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

// RelayKind is a printer that `voiced print-relay` serves. It has no address, and its secret is the relay's token.
func RelayKind() delivery.Kind {
	return delivery.Kind{
		Name:      "print-relay",
		NewSecret: func() string { return "relay_" + rand.Text() },
		Open: func(s delivery.Settings) (delivery.Receiver, error) {
			if s.Address != "" {
				return nil, errors.New("a print relay has no address here: give the printer's address to `voiced print-relay`")
			} else if !tokenForm.MatchString(s.Secret) {
				return nil, errors.New("a print relay's token is made for you: leave the secret out")
			}
			o, err := parseOptions(s.Options)
			return &relayed{options: o, token: s.Secret}, err
		},
	}
}

var tokenForm = regexp.MustCompile(`^relay_[A-Z2-7]{26,64}$`)

func digestOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// work is what a job holds, encrypted under the relay's token. It names no address.
type work struct {
	Data   []byte        `json:"data"`
	Status escpos.Status `json:"status"`
}

type relayed struct {
	options
	token string
	store *store.Store
}

// RelayDigest is what the relay is known by in the database.
func (r *relayed) RelayDigest() string { return digestOf(r.token) }

// Keep gives it the store that its tickets pass through.
func (r *relayed) Keep(s *store.Store, _ store.Receiver) { r.store = s }

const (
	// longestTry is for a sender that sets no deadline.
	longestTry = 10 * time.Second
	// tidyWait bounds the queries that are made when a try is over.
	tidyWait = time.Second
)

func refused(detail string) delivery.Result {
	return delivery.Result{Outcome: delivery.Refused, Detail: detail}
}

// Send leaves the ticket for the relay. It is refused only if the relay says
// that nothing printed, or if it was withdrawn before the relay took it.
func (r *relayed) Send(ctx context.Context, m delivery.Message) delivery.Result {
	ctx, cancel := context.WithTimeout(ctx, longestTry)
	defer cancel()
	if _, err := r.running(ctx); err != nil {
		return refused(err.Error())
	}
	job := store.PrintJob{ID: rand.Text()}
	plain, err := json.Marshal(work{r.ticket(m), r.status})
	if err == nil {
		job.Sealed, err = secret.Key(r.token).Seal(plain, job.ID)
	}
	if err != nil {
		return refused("the ticket could not be encrypted")
	}
	changed, stop := r.store.WatchPrints(r.RelayDigest())
	defer stop()
	deadline, _ := ctx.Deadline()
	job.Left = time.Until(deadline)
	// A job whose queueing failed may be there all the same.
	if r.store.QueuePrint(ctx, r.RelayDigest(), job) == nil {
		r.await(ctx, job, changed)
	}
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), tidyWait)
	defer cancel()
	return r.settle(ctx, job.ID)
}

// await returns when the job is reported on or its time is up.
func (r *relayed) await(ctx context.Context, job store.PrintJob, changed <-chan struct{}) {
	for {
		select {
		case <-changed:
			if outcome, _, _ := r.store.PrintReport(ctx, job.ID); outcome != "" { // After an error, settle asks again.
				return
			}
		case <-ctx.Done():
			return
		}
	}
}

func (r *relayed) settle(ctx context.Context, id string) delivery.Result {
	if withdrawn, _ := r.store.WithdrawPrint(ctx, id); withdrawn {
		return refused("the print relay did not fetch the ticket: see that its computer is on and online")
	}
	outcome, fault, err := r.store.PrintReport(ctx, id)
	_ = r.store.ForgetPrint(ctx, id) // A check-in clears what this leaves.
	if err != nil || outcome == "" {
		return delivery.Result{Outcome: delivery.Unknown, Detail: "the print relay did not say how it went, so see whether the whole ticket came out"}
	}
	return resultOf(delivery.Outcome(outcome), escpos.Fault(fault))
}

func (r *relayed) running(ctx context.Context) (store.Relay, error) {
	relay, err := r.store.Relay(ctx, r.RelayDigest())
	if err != nil {
		return relay, errors.New("the database did not say whether the print relay is running")
	} else if !relay.Running {
		return relay, errors.New(Trouble(relay))
	}
	return relay, nil
}

// Check goes by the relay's last check-in, and prints nothing.
func (r *relayed) Check(ctx context.Context) error {
	relay, err := r.running(ctx)
	if fault := escpos.Fault(relay.Fault); err == nil && fault.Stops() && (fault != escpos.Silent || r.status != escpos.StatusOff) {
		return errors.New(Advice(fault))
	}
	return err
}

// Trouble says what is wrong with a relay or its printer, or is empty.
func Trouble(relay store.Relay) string {
	switch fault := escpos.Fault(relay.Fault); {
	case !relay.Seen:
		return "the print relay has never connected: start voiced print-relay in the restaurant"
	case !relay.Running:
		return "the print relay is not running: see that its computer is on and online"
	case !relay.Ready || fault == escpos.PaperLow:
		return Advice(fault)
	}
	return ""
}
