package dispatch

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"voiced/kitchen/delivery"
)

// Timing is the waits that are the same for every receiver.
type Timing struct {
	// Grace is how long a new ticket waits for "…but no onions", and MaxDelay
	// the longest that Delay can make that.
	Grace, MaxDelay time.Duration
	// Timeout bounds an attempt. One that has not reported Slack later is unknown.
	Timeout, Slack time.Duration
	// Backoff is the first wait between attempts. It doubles up to MaxBackoff.
	Backoff, MaxBackoff time.Duration
}

// DefaultTiming is what a server runs with.
func DefaultTiming() Timing {
	return Timing{
		Grace: 2 * time.Second, MaxDelay: 45 * time.Second,
		Timeout: 10 * time.Second, Slack: 2 * time.Second,
		Backoff: time.Second, MaxBackoff: 30 * time.Second,
	}
}

// Action is what to do next on a route.
type Action struct {
	// Parcel is to be sent if its State is Sending, and asked about if it is
	// Asking, by Until. Otherwise it is zero, and Until is when to come back: zero for never.
	Parcel Parcel
	Until  time.Time
}

// Next moves the route on to now, and begins an attempt if one is due. canAsk
// says whether the receiver is a delivery.Asker.
func (r *Route) Next(now time.Time, t Timing, canAsk bool) Action {
	for {
		i := slices.IndexFunc(r.Parcels, Parcel.live)
		if i < 0 {
			return Action{}
		}
		p := &r.Parcels[i]
		switch due := latest(p.due(t), r.clearAt(i, t)); {
		case now.Before(due):
			return Action{Until: due}
		case p.open():
			r.Finish(*p, delivery.Result{Outcome: delivery.Unknown, Detail: "the server stopped before it had an answer"}, now, t, canAsk)
		case !now.Before(p.Since.Add(r.Policy.Deadline)):
			p.Detail = cmp.Or(p.Detail, "its deadline passed before it could be tried")
			r.giveUp(p)
		case p.Doubt && !r.Policy.Deduplicates && !canAsk:
			r.giveUp(p)
		default:
			r.begin(i)
			p.Due = now.Add(t.Timeout + t.Slack)
			return Action{*p, now.Add(t.Timeout)}
		}
	}
}

func (p Parcel) due(t Timing) time.Time {
	if p.Attempts > 0 || p.Void {
		return p.Due
	}
	return latest(p.At.Add(t.Grace), earliest(p.Due, p.At.Add(t.MaxDelay)))
}

// clearAt is when the parcel at i can no longer overtake one in doubt, which
// the receiver may still be at work on after its attempt has failed.
func (r *Route) clearAt(i int, t Timing) (at time.Time) {
	next := r.Parcels[i]
	for _, p := range r.Parcels[:i] {
		if !p.Doubt || next.Attempts > 0 {
			continue
		}
		began := p.Due // at the latest
		if next.Void {
			began = earliest(began, next.At)
		}
		at = latest(at, began.Add(t.Timeout+t.Slack))
	}
	return at
}

func (r *Route) begin(i int) {
	p := &r.Parcels[i]
	switch {
	case p.Type != "":
	case p.Void:
		p.Type = delivery.Voided
	case r.reached(i):
		p.Type = delivery.Revised
	default:
		p.Type = delivery.Placed
	}
	p.Attempts++
	if p.State = Sending; p.Doubt && !r.Policy.Deduplicates {
		p.State = Asking
	}
}

// Finish records the result of the attempt that Next began. It reports false,
// and changes nothing, if that attempt has lapsed or was finished before.
func (r *Route) Finish(attempt Parcel, result delivery.Result, now time.Time, t Timing, canAsk bool) bool {
	p := r.find(attempt.Key)
	if p == nil || !p.open() || p.Attempts != attempt.Attempts {
		return false
	}
	defer r.prune()
	p.Detail = result.Detail
	retryAt := now.Add(max(p.backoff(t), result.RetryAfter))
	switch {
	case result.Outcome == delivery.Accepted:
		p.State, p.Doubt, p.Reached = Accepted, false, true
		return true
	case result.Outcome != delivery.Refused:
		p.Doubt, p.Reached = true, true
		if !r.Policy.Deduplicates && p.State == Sending {
			// A receiver that is still at work on it would say that it has none.
			retryAt = latest(retryAt, p.Due)
		}
	case p.State == Asking:
		p.Doubt, p.Reached = false, false
	case result.Final:
		r.decline(p)
		return true
	}
	p.State, p.Due = Waiting, retryAt
	if p.Doubt && !r.Policy.Deduplicates && !canAsk || p.Attempts-p.Spent >= r.Policy.MaxAttempts || !retryAt.Before(p.Since.Add(r.Policy.Deadline)) {
		if p.Doubt {
			p.Due = now // for clearAt
		}
		r.giveUp(p)
	}
	return true
}

// decline cancels the order only if that is all there is to it. With food on
// the stove, or another revision about, a person decides.
func (r *Route) decline(p *Parcel) {
	last := len(r.Parcels) - 1
	if !r.Policy.CancelOnRefusal || r.Started || p.Void || p.Key != r.Parcels[last].Key || r.reached(last) {
		r.giveUp(p)
		return
	}
	p.State = Declined
	r.Effects = append(r.Effects, Effect{Cancel, *p})
}

func (r *Route) giveUp(p *Parcel) {
	if p.Doubt {
		r.move(p, Unsure)
	} else {
		r.move(p, Dead)
	}
}

// backoff adds up to a quarter, drawn from the key, so that orders that failed
// together do not come back together.
func (p Parcel) backoff(t Timing) time.Duration {
	wait := min(t.Backoff<<min(p.Attempts-p.Spent-1, 16), t.MaxBackoff)
	jitter := sha256.Sum256(fmt.Append(nil, p.Key, p.Attempts))
	return wait + wait/1024*time.Duration(jitter[0])
}

func earliest(a, b time.Time) time.Time {
	return slices.MinFunc([]time.Time{a, b}, time.Time.Compare)
}

func latest(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
