package app

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"time"

	"voiced/internal/store"
)

const (
	leaseLife  = 4 * time.Second
	renewEvery = time.Second
)

func callLease(callID string) string { return "call:" + callID }

// hold keeps a call's lease until release is called. The call waits for none of
// it. A lease that is lost is a reason to ask the database, which alone knows
// whether another node has the call; if one does, letGo is called.
func (a *App) hold(ctx context.Context, log *store.CallLog, letGo func()) (release func()) {
	host, _ := os.Hostname() // it only tells an operator where to look
	name, holder := callLease(log.CallID()), fmt.Sprintf("%s/%d/%s", host, os.Getpid(), rand.Text()[:8])
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer a.leases.Release(context.WithoutCancel(ctx), name, holder)
		a.leases.Seize(ctx, name, holder, leaseLife)
		lost := make(chan struct{}, 1)
		a.held.Store(holder, heldLease{name, lost})
		defer a.held.Delete(holder)
		for {
			select {
			case <-ctx.Done():
				return
			case <-lost:
			}
			if fenced, err := log.Fenced(ctx); fenced {
				letGo()
				return
			} else if err == nil {
				a.leases.Seize(ctx, name, holder, leaseLife)
			}
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// heldLease is an entry of App.held.
type heldLease struct {
	name string
	lost chan<- struct{}
}

// renewLeases renews all of this node's leases together, until stop is called.
func (a *App) renewLeases() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(renewEvery):
			}
			names := map[string]string{}
			for holder, lease := range a.held.Range {
				names[holder.(string)] = lease.(heldLease).name
			}
			for _, holder := range a.leases.ExtendAll(ctx, names, leaseLife) {
				if lease, ok := a.held.Load(holder); ok {
					nudge(lease.(heldLease).lost)
				}
			}
		}
	}()
	return func() {
		cancel()
		<-done
	}
}
