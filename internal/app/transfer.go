package app

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"voiced/internal/branch"
	"voiced/internal/call"
	"voiced/internal/dialog"
	"voiced/order"
	"voiced/telephony"
	"voiced/telephony/twilio"
)

const (
	// ringing is the longest that a transfer takes to be answered or missed.
	ringing = telephony.RingTime + 10*time.Second
	// maxReturns is how often a line that waits for its transfers comes back from one.
	maxReturns = 5
)

// staff returns the number to put a call through to, or "" if it has none.
func (a *App) staff(ctx context.Context, info telephony.Info) string {
	b, _ := a.branches.find(ctx, info) // no branch has no number
	return a.staffAt(ctx, b, info)
}

// staffAt gives no number where a transfer could come straight back: the call
// came by way of the staff's phone, or looks like a transfer that is ringing it.
// Nor does it give an extension to a line that cannot dial one.
func (a *App) staffAt(ctx context.Context, b branch.Branch, info telephony.Info) string {
	if branch.IsExtension(b.StaffNumber) && info.Kind != "sip" {
		return ""
	}
	if byWayOfStaff(b, info) || info.From != "" && a.ringsForAnother(ctx, info) {
		return ""
	}
	return b.StaffNumber
}

func byWayOfStaff(b branch.Branch, info telephony.Info) bool {
	if branch.IsExtension(b.StaffNumber) {
		return info.ForwardedFrom == b.StaffNumber || info.From == b.StaffNumber
	}
	return branch.SameNumber(info.ForwardedFrom, b.StaffNumber) || branch.SameNumber(info.From, b.StaffNumber)
}

// ringsForAnother reports whether the staff's phone is ringing for another call
// from the same number. A transfer shows the caller's number, so that is what
// our own looks like when it is forwarded back.
func (a *App) ringsForAnother(ctx context.Context, info telephony.Info) bool {
	holder := a.leases.Holder(ctx, a.ringLease(info))
	return holder != "" && holder != info.ID
}

// ringLease is keyed, since a plain hash of a phone number hides nothing.
func (a *App) ringLease(info telephony.Info) string {
	mac := hmac.New(sha256.New, []byte(a.cfg.TwilioAuthToken+a.cfg.APIToken))
	mac.Write(fmt.Appendf(nil, "%q %q %q", info.From, info.To, info.Branch))
	return fmt.Sprintf("ringing:%x", mac.Sum(nil)[:16])
}

// onTransfer follows a transfer on any kind of line.
func (a *App) onTransfer(ctx context.Context, info telephony.Info, progress twilio.Progress) {
	if progress == twilio.Ringing {
		a.leases.Seize(ctx, a.ringLease(info), info.ID, ringing)
		return
	}
	a.leases.Release(ctx, a.ringLease(info), info.ID)
	if progress == twilio.Taken {
		if err := a.store.MarkTaken(ctx, info.Kind, info.ID); err != nil {
			a.cfg.Log.Warn("it was not recorded that staff took a call", "line", info.Kind, "error", err)
		}
	}
}

// converse holds the conversation. On a line that keeps the caller while a
// transfer rings, it goes on after one that nobody answered.
func (a *App) converse(ctx context.Context, line telephony.Line, conversation fenceable, cfg call.Config) {
	transferer, canTransfer := line.(telephony.Transferer)
	if _, comesBack := line.(telephony.Releaser); comesBack || !canTransfer {
		call.Run(ctx, line, conversation, cfg)
		return
	}
	for returns := 0; ; returns++ {
		waiting := &waitingLine{Line: line, transferer: transferer, app: a, dialog: conversation.Dialog, mayReturn: returns < maxReturns}
		if call.Run(ctx, waiting, conversation, cfg); !waiting.returned {
			return
		}
	}
}

// waitingLine takes an unanswered hand-off for a transfer that went well, so
// that the call's loop ends without a goodbye.
type waitingLine struct {
	telephony.Line
	transferer          telephony.Transferer
	app                 *App
	dialog              *dialog.Dialog
	mayReturn, returned bool
}

func (l *waitingLine) Transfer(ctx context.Context, number string) error {
	ctx = context.WithoutCancel(ctx) // its deadline may be shorter than the ringing
	l.app.onTransfer(ctx, l.Info(), twilio.Ringing)
	limited, cancel := context.WithTimeout(ctx, ringing)
	defer cancel()
	err, progress := l.transferer.Transfer(limited, number), twilio.Taken
	if err != nil {
		progress = twilio.Missed
	}
	limited, cancel = context.WithTimeout(ctx, time.Second)
	defer cancel()
	l.app.onTransfer(limited, l.Info(), progress)
	// After a commit with no reply, the dialog may not know what the log holds.
	state := l.dialog.State()
	if l.returned = l.mayReturn && errors.Is(err, telephony.ErrNoAnswer) && state.Ending == order.EndHandoff && state.Handoff != order.HandoffUncertain; l.returned {
		return nil
	}
	return err
}
