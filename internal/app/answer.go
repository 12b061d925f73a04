package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"voiced/internal/branch"
	"voiced/internal/call"
	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/telephony"
)

// startTimeout is how long a caller waits for the database before the apology.
const startTimeout = 3 * time.Second

// admit turns away only a call that is for no branch. With the database down
// it is let in, to hear the apology in our own voice and reach the staff.
func (a *App) admit(ctx context.Context, info telephony.Info) error {
	if _, err := a.branches.find(ctx, info); errors.Is(err, branch.ErrUnknown) {
		return telephony.ErrNoBranch
	}
	return nil
}

// answer runs one call, from any line.
func (a *App) answer(ctx context.Context, line telephony.Line) {
	info, id := line.Info(), newID()
	defer a.metrics.call(info.Kind)()
	cfg := a.speech
	cfg.Log = a.cfg.Log.With("call", id)

	b, err := a.branches.find(ctx, info)
	cfg.StaffNumber = b.StaffNumber
	var conversation *dialog.Dialog
	if err == nil {
		conversation, err = a.begin(ctx, id, b.ID, line, &cfg)
	}
	if errors.Is(err, store.ErrCallExists) {
		cfg.Log.Warn("a second start of one call was refused")
		return
	} else if err != nil {
		cfg.Log.Error("the call could not start", "error", err)
		call.Apologise(ctx, line, cfg)
		return
	}
	cfg.Log.Info("call started", "branch", b.ID, "line", info.Kind)
	call.Run(ctx, line, conversation, cfg)
	state := conversation.State()
	cfg.Log.Info("call ended", "ending", state.Ending, "placed", state.Placed != nil)
}

func (a *App) begin(ctx context.Context, id, branchID string, line telephony.Line, cfg *call.Config) (*dialog.Dialog, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	snapshot, err := a.cache.Snapshot(ctx, branchID)
	if err != nil {
		return nil, err
	}
	if snapshot.MenuVersion == "" {
		return nil, fmt.Errorf("the branch %s has no menu", branchID)
	}
	agent, err := a.branches.agent(ctx, snapshot.MenuVersion)
	if err != nil {
		return nil, err
	}
	info := line.Info()
	callLog, err := a.store.BeginCall(ctx, store.Call{ID: id, Branch: branchID, Line: info.Kind, CarrierID: info.ID, At: time.Now()})
	if err != nil {
		return nil, err
	}
	ledger := a.newLedger(callLog, cfg.Log)
	cfg.OnSpeech = ledger.speaking
	_, canTransfer := line.(telephony.Transferer)
	return dialog.New(dialog.Config{
		Agent: agent, Refiners: a.refiners(branchID, agent), Ledger: ledger, Branches: a.cache, Now: time.Now, Log: cfg.Log,
		CallID: id, OrderID: newID(), Branch: snapshot, From: info.From, CanTransfer: canTransfer,
	}), nil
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
