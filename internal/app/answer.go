package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"voiced/internal/branch"
	"voiced/internal/call"
	"voiced/internal/callback"
	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/order"
	"voiced/telephony"
)

// startTimeout is how long a caller waits for the database before the apology.
const startTimeout = 3 * time.Second

// admit lets a call in even with the database down, to hear the apology in our
// own voice and reach the staff.
func (a *App) admit(ctx context.Context, info telephony.Info) error {
	b, err := a.branches.find(ctx, info)
	switch {
	case errors.Is(err, branch.ErrUnknown):
		return telephony.ErrNoBranch
	case byWayOfStaff(b, info) && a.ringsForAnother(ctx, info):
		return telephony.ErrLoop
	}
	err = a.seats.refusal()
	a.metrics.TurnedAway(err)
	return err
}

// answer runs a call, or what is left of one, on any line.
func (a *App) answer(ctx context.Context, line telephony.Line) {
	info, cfg := line.Info(), a.speech
	releaser, comesBack := line.(telephony.Releaser)
	b, err := a.branches.find(ctx, info)
	cfg.StaffNumber, cfg.Patience = a.staffAt(ctx, b, info), b.Patience
	if err := a.seats.take(); err != nil {
		a.metrics.TurnedAway(err)
		cfg.Log.Warn("a call was turned away", "line", info.Kind, "error", err)
		if comesBack {
			releaser.Release()
		} else {
			call.Apologise(ctx, line, cfg)
		}
		return
	}
	defer a.seats.leave()
	defer a.metrics.Call(info.Kind)()

	letGo := func() {}
	if comesBack { // so when the server stops, it is handed over and not ended
		letGo = releaser.Release
		defer context.AfterFunc(ctx, letGo)()
		ctx = context.WithoutCancel(ctx)
	}
	var callLog *store.CallLog
	var records []order.Record
	if err == nil {
		callLog, records, err = a.openLog(ctx, b.ID, info)
	}
	var conversation *dialog.Dialog
	if err == nil {
		cfg.Log = cfg.Log.With("call", callLog.CallID())
		defer a.hold(ctx, callLog, letGo)()
		ledger := a.newLedger(callLog, cfg.Log)
		cfg.OnSpeech = ledger.speaking
		var stopClaims func()
		cfg.Staff, stopClaims = claims(ctx, callLog, len(records) > 0)
		defer stopClaims()
		_, canTransfer := line.(telephony.Transferer)
		conversation, err = a.openDialog(ctx, info, records, dialog.Config{
			Ledger: callback.Contested{Ledger: ledger}, Log: cfg.Log,
			CallID: callLog.CallID(), CanTransfer: canTransfer && cfg.StaffNumber == b.StaffNumber,
		}, callLog.BranchID())
	}
	switch {
	case errors.Is(err, store.ErrCallExists) || errors.Is(err, dialog.ErrOver):
		cfg.Log.Warn("a line was refused its call", "line", info.Kind, "error", err)
		return
	case err != nil:
		cfg.Log.Error("the call could not start", "error", err)
		a.metrics.Ended(order.EndFault)
		call.Apologise(ctx, line, cfg)
		return
	}
	cfg.Voice = call.Pronouncing(cfg.Voice, conversation.Pronounce)
	cfg.OnTurn = a.timeTurns(b.ID, callLog.CallID(), conversation)
	cfg.Log.Info("call started", "branch", b.ID, "line", info.Kind, "resumed", len(records) > 0)
	if conversation.Recorded() && len(records) == 0 {
		var keep func()
		line, keep = a.record(ctx, line, callLog.CallID(), cfg.Log)
		defer keep()
	}
	a.converse(ctx, line, fenceable{conversation, letGo}, cfg)
	state := conversation.State()
	a.metrics.Ended(state.Ending)
	cfg.Log.Info("call ended", "ending", state.Ending, "placed", state.Placed != nil)
}

// openLog begins a call, or takes over one that has begun.
func (a *App) openLog(ctx context.Context, branchID string, info telephony.Info) (*store.CallLog, []order.Record, error) {
	if info.Again {
		if log, records, err := a.takeOver(ctx, info); !errors.Is(err, store.ErrNoCall) {
			return log, records, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	log, err := a.store.BeginCall(ctx, store.Call{ID: newID(), Branch: branchID, Line: info.Kind, CarrierID: info.ID, At: time.Now()})
	return log, nil, err
}

// openDialog completes cfg. A call with records goes on from them, on the menu that it began with.
func (a *App) openDialog(ctx context.Context, info telephony.Info, records []order.Record, cfg dialog.Config, branchID string) (_ *dialog.Dialog, err error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if cfg.Branch, err = a.cache.Snapshot(ctx, branchID); err != nil {
		return nil, err
	}
	version := cfg.Branch.MenuVersion
	if len(records) > 0 {
		version = records[0].MenuVersion
	}
	if version == "" {
		return nil, fmt.Errorf("the branch %s has no menu", branchID)
	}
	if cfg.Agent, err = a.branches.agent(ctx, version); err != nil {
		return nil, err
	}
	cfg.Refiners, cfg.Find = a.refiners(branchID, cfg.Agent), a.finder(branchID, cfg.Log)
	cfg.Branches, cfg.Now, cfg.Regular = a.cache, time.Now, a.regular(ctx, cfg.Branch.Branch, info, cfg.Log)
	if len(records) > 0 {
		return dialog.Resume(cfg, records)
	}
	cfg.OrderID, cfg.From, cfg.Earlier = newID(), info.From, a.earlier(ctx, cfg.Branch.Branch, info, cfg.Log)
	return dialog.New(cfg), nil
}

// refiners are what a call falls back on when the parser cannot settle a turn.
func (a *App) refiners(branchID string, agent *dialog.Agent) (refiners []dialog.Refiner) {
	if a.model != nil {
		refiners = append(refiners, a.model.ForCall(agent.Menu(), agent.Index()))
	}
	if a.meaning != nil {
		refiners = append(refiners, agent.ByMeaning(a.meaning.Search(branchID, agent.Menu())))
	}
	return refiners
}

// newID returns an id that sorts by time, which keeps indexes compact.
func newID() string { return uuid.Must(uuid.NewV7()).String() }
