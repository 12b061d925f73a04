package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/sms"
	"voiced/internal/store"
	"voiced/internal/twilioapi"
)

// examined is a branch, and what has been found of it.
type examined struct {
	branch.Snapshot
	receivers []store.Receiver
	// twilio is the account of its receiver of kind sms, or nil.
	twilio *twilioapi.Account
	// fallbacksRead says that Twilio gave the fallback URL of one of its numbers.
	fallbacksRead atomic.Bool
	report        Report
}

// command is a command line for the branch.
func (b *examined) command(words string) string {
	return fmt.Sprintf("`voiced %s --branch %s`", words, b.ID)
}

func (b *examined) has(kind string) bool {
	return slices.ContainsFunc(b.receivers, func(r store.Receiver) bool { return r.Kind == kind })
}

// branches checks all but the menus. Its trouble is why some or all could not be read.
func (d *doctor) branches(ctx context.Context) (all []*examined, trouble Report) {
	if d.store == nil {
		return nil, Report{skipped("their receivers, menus and rules cannot be read", "Fix the database first.").of("branches")}
	}
	if r := d.check(ctx, "branches", func(ctx context.Context) (r Result) {
		all, r = d.readBranches(ctx)
		return r
	}); r.Status != OK {
		return nil, Report{r}
	}
	var parts []func() Report
	for _, b := range all {
		parts = append(parts, func() Report {
			b.report = append(d.reachable(ctx, b), d.rules(b)...)
			return nil
		})
	}
	return all, together(parts...)
}

func (d *doctor) readBranches(ctx context.Context) (all []*examined, _ Result) {
	ids := []branch.Branch{{ID: d.Branch}}
	var err error
	if d.Branch == "" {
		ids, err = d.store.Branches(ctx)
	}
	for i := 0; i < len(ids) && err == nil; i++ {
		b := new(examined)
		if b.Snapshot, err = d.store.Snapshot(ctx, ids[i].ID); err == nil {
			b.receivers, err = d.store.Receivers(ctx, b.ID)
		}
		all = append(all, b)
	}
	switch {
	case errors.Is(err, branch.ErrUnknown):
		return nil, failed(err.Error(), "`voiced branch list` shows those that there are.")
	case err != nil:
		return nil, failed("they could not be read: "+d.cause(err), "See that the database's user may read its tables, and try again.")
	case len(all) == 0:
		return nil, failed("there is none, so no call is answered", "Make one with `voiced menu import FILE --branch ID`.")
	}
	return all, ok("")
}

// reachable checks a branch's receivers, and its numbers.
func (d *doctor) reachable(ctx context.Context, b *examined) Report {
	service := courier.New(d.store, d.courier)
	var parts []func() Report
	for _, stored := range b.receivers {
		receiver, err := service.Open(stored)
		if texts, is := receiver.(*sms.Receiver); is {
			b.twilio = texts.Account
		}
		parts = append(parts, func() Report {
			return Report{d.check(ctx, b.ID+": receiver "+stored.Name, func(ctx context.Context) Result {
				if err != nil {
					return failed("it cannot be opened: "+err.Error(),
						"Set VOICED_SECRET_KEY to the key that it was added under. If that is lost, run "+b.command("receiver remove "+stored.Name)+" and add it again.")
				}
				return checkReceiver(ctx, b, stored, receiver)
			})}
		})
	}
	for _, number := range b.Numbers {
		parts = append(parts, func() Report { return d.number(ctx, b, number) })
	}
	return together(parts...)
}
