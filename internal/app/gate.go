package app

import (
	"cmp"
	"context"
	"time"

	"voiced/internal/branch"
	"voiced/telephony"
)

// gateTimeout is how long a new call waits for a look at the database, after which it goes on without.
const gateTimeout = time.Second

// admitPhone is admit for a call from the phone network. It reads only memory,
// unless the caller's number is one that a trial of a staff number may show.
func (a *App) admitPhone(ctx context.Context, info telephony.Info) error {
	gate := a.branches.index.Load().gate
	if gate.Trying[info.From] && a.ownTrial(ctx, info) {
		return telephony.ErrLoop
	}
	switch b := a.branches.known(info); {
	case gate.Blocks(b.ID, info.From):
		return telephony.ErrBlocked
	case b.Answering.Diverts() && b.Personal(info.From) && a.ringsForAnother(ctx, info):
		return telephony.ErrLoop
	}
	return a.admit(ctx, info)
}

// known is find without the database. A branch too new to be known is the zero one, which has no rules.
func (d *directory) known(info telephony.Info) branch.Branch {
	index := d.index.Load()
	if b, found := index.byNumber[info.To]; found && info.Branch == "" {
		return b
	}
	return index.byID[cmp.Or(info.Branch, d.anyNumber)]
}

func (a *App) ownTrial(ctx context.Context, info telephony.Info) bool {
	ctx, cancel := context.WithTimeout(ctx, gateTimeout)
	defer cancel()
	caught, err := a.store.CatchTrial(ctx, info.From, time.Now())
	if err != nil {
		a.cfg.Log.Warn("a call may be a trial of a staff number, and is let in", "error", err)
	}
	return caught
}
