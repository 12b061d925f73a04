package app

import (
	"context"
	"errors"
	"time"

	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/order"
	"voiced/telephony"
	"voiced/telephony/twilio"
)

const (
	// resumeWithin is how long after its last step a call can go on.
	resumeWithin = 5 * time.Minute
	// takeOverTimeout outlasts the locks of a node that froze in a transaction.
	takeOverTimeout = 7 * time.Second
	planTimeout     = 2 * time.Second
)

// plan tells Twilio what to do with a caller whose stream has closed.
func (a *App) plan(ctx context.Context, info telephony.Info) twilio.Plan {
	ctx, cancel := context.WithTimeout(ctx, planTimeout)
	defer cancel()
	c, err := a.store.Standing(ctx, info.Kind, info.ID)
	if store.Transient(err) && ctx.Err() == nil { // the pool may have held a dead connection
		c, err = a.store.Standing(ctx, info.Kind, info.ID)
	}
	switch {
	case errors.Is(err, store.ErrNoCall): // its node went before it began
		return twilio.Plan{Resume: true, Failed: true}
	case err != nil:
		a.cfg.Log.Error("a call cannot go on without the database", "line", info.Kind, "error", err)
		return twilio.Plan{Failed: true}
	case over(c):
		return twilio.Plan{}
	}
	switch c.Ending {
	case "", order.EndHangup: // which is how a broken stream looks
		return twilio.Plan{Resume: true, Failed: true}
	case order.EndHandoff:
		return twilio.Plan{Transfer: true, Resume: true}
	case order.EndFault, order.EndLimit:
		return twilio.Plan{Transfer: true}
	}
	return twilio.Plan{}
}

func over(c store.Standing) bool {
	return c.Taken || c.Ending == order.EndGoodbye || c.Ending == order.EndSilence || time.Since(c.LastAt) > resumeWithin
}

// takeOver fences whichever node had a call, and returns its log and records.
// A call that never began is store.ErrNoCall.
func (a *App) takeOver(ctx context.Context, info telephony.Info) (*store.CallLog, []order.Record, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	c, err := a.store.Standing(ctx, info.Kind, info.ID)
	if err != nil {
		return nil, nil, err
	}
	if over(c) || info.Branch != "" && info.Branch != c.Branch {
		return nil, nil, dialog.ErrOver
	}
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), takeOverTimeout)
	defer cancel()
	log, err := a.store.TakeOver(ctx, c.ID)
	if store.Transient(err) && ctx.Err() == nil {
		log, err = a.store.TakeOver(ctx, c.ID)
	}
	if err != nil {
		return nil, nil, err
	}
	records, err := a.store.Records(ctx, c.ID)
	return log, records, err
}

// fenceable is a conversation that lets go, with no word and no alarm, once
// another node has taken its call.
type fenceable struct {
	*dialog.Dialog
	letGo func()
}

func (f fenceable) Greet(ctx context.Context) (dialog.Reply, error) {
	return f.check(f.Dialog.Greet(ctx))
}

func (f fenceable) Hear(ctx context.Context, turn dialog.Turn) (dialog.Reply, error) {
	return f.check(f.Dialog.Hear(ctx, turn))
}

func (f fenceable) Silence(ctx context.Context) (dialog.Reply, error) {
	return f.check(f.Dialog.Silence(ctx))
}

func (f fenceable) check(reply dialog.Reply, err error) (dialog.Reply, error) {
	if errors.Is(err, store.ErrFenced) {
		f.letGo()
		return dialog.Reply{Then: dialog.HangUp}, nil
	}
	return reply, err
}
