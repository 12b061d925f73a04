package app

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"voiced/internal/branch"
	"voiced/internal/call"
	"voiced/telephony"
	"voiced/telephony/twilio"
)

// finalRing is how long the staff's phone rings for a call that the agent will not take.
const finalRing = 45 * time.Second

var errNoStaff = errors.New("the agent is not to answer, and the staff number cannot be rung from this call")

// divert says whether a new call goes to the staff before the agent.
func (a *App) divert(ctx context.Context, info telephony.Info) (twilio.Diversion, error) {
	b := a.branches.known(info)
	if !b.Answering.Diverts() {
		return twilio.Diversion{}, nil
	}
	d := twilio.Diversion{To: b.StaffNumber, Ring: b.Answering.Ring()}
	if b.Answering.Mode == branch.AnswerNever || a.kitchenDown(ctx, b) {
		d.Final, d.Ring = true, finalRing
	} else if b.Answering.Mode != branch.AnswerMissed {
		return twilio.Diversion{}, nil
	}
	var err error
	if branch.IsExtension(d.To) && info.Kind != "sip" || byWayOfStaff(b, info) {
		err = errNoStaff
	} else if !a.diversions.allow(b.ID+" "+info.From, time.Now()) {
		err = telephony.ErrLoop
	}
	if err != nil && !d.Final {
		return twilio.Diversion{}, nil
	}
	return d, err
}

// kitchenDown is false while the branch is closed, when screens are off and the agent has the hours to give.
func (a *App) kitchenDown(ctx context.Context, b branch.Branch) bool {
	now := time.Now()
	if !b.Answering.NeedsKitchen || !b.OpenAt(now) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, gateTimeout)
	defer cancel()
	alive, err := a.store.KitchenAlive(ctx, b.ID, now)
	if !alive {
		a.cfg.Log.Warn("no kitchen screen or receiver is known to be alive, so a call goes to the staff", "branch", b.ID, "error", err)
	}
	return !alive
}

// ringer is a line that keeps its caller while a transfer rings, for as long as it is told.
type ringer interface {
	TransferWithin(ctx context.Context, number string, ring time.Duration) error
}

// answerSIP diverts a call that has been answered, since SIP has no way to take back one that is redirected.
func (a *App) answerSIP(ctx context.Context, line telephony.Line) {
	info := line.Info()
	d, err := a.divert(ctx, info)
	if staff, canRing := line.(ringer); err == nil && d.To != "" && canRing {
		a.onTransfer(ctx, info, twilio.Ringing)
		err = staff.TransferWithin(ctx, d.To, d.Ring)
		release, cancel := context.WithTimeout(context.WithoutCancel(ctx), gateTimeout)
		a.leases.Release(release, a.ringLease(info), info.ID)
		cancel()
		if !errors.Is(err, telephony.ErrNoAnswer) { // they have it, or the caller has gone
			return
		}
	}
	if d.Final {
		a.cfg.Log.Warn("call not put through to the staff", "line", info.Kind, "error", err)
		call.Apologise(ctx, line, a.speech)
		return
	}
	a.answer(ctx, line)
}

// A caller is diverted at most maxDiversions times in diversionSpell at one node. That ends
// a loop which nothing else shows: one with no Redis, or with no number to know it by.
const (
	maxDiversions  = 5
	diversionSpell = 20 * time.Second
)

type diversions struct {
	mu     sync.Mutex
	spells map[string]spell
}

type spell struct {
	began time.Time
	count int
}

func (d *diversions) allow(caller string, now time.Time) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.spells == nil {
		d.spells = map[string]spell{}
	}
	maps.DeleteFunc(d.spells, func(_ string, s spell) bool { return now.Sub(s.began) > diversionSpell })
	s, running := d.spells[caller]
	if !running {
		s.began = now
	}
	s.count++
	d.spells[caller] = s
	return s.count <= maxDiversions
}
