package store

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// WatchOrders signals after any node commits a change to a branch's orders,
// and after a lost connection, in which one may have been missed. Signals that
// are not taken merge into one. Watch first, then read.
func (s *Store) WatchOrders(branchID string) (changed <-chan struct{}, stop func()) {
	return s.watchBranch(ordersChannel, branchID)
}

func (s *Store) watchBranch(channel, branchID string) (changed <-chan struct{}, stop func()) {
	signal := make(chan struct{}, 1)
	return signal, s.listener.watch(channel, func(id string) {
		if id == branchID || id == "" {
			select {
			case signal <- struct{}{}:
			default:
			}
		}
	})
}

// WatchBranches calls changed after any node commits a change to a branch's
// snapshot, and with an empty id when any may have been missed. It must not block.
func (s *Store) WatchBranches(changed func(branchID string)) (stop func()) {
	return s.listener.watch(branchesChannel, changed)
}

// The channels that the schema's triggers notify, with a branch's id.
const (
	ordersChannel   = "voiced_orders"
	branchesChannel = "voiced_branches"
	tasksChannel    = "voiced_tasks"
	callsChannel    = "voiced_calls"
	eventsChannel   = "voiced_events"
	// accessChannel has an actor's id instead, and claimsChannel a call's.
	accessChannel = "voiced_access"
	claimsChannel = "voiced_claims"
	// printsChannel has the digest of a print relay's token.
	printsChannel = "voiced_prints"
)

var channels = []string{ordersChannel, branchesChannel, tasksChannel, callsChannel, eventsChannel, accessChannel, claimsChannel, printsChannel}

const (
	// quietFor is how long a silent connection is believed to be alive.
	quietFor       = 5 * time.Second
	reconnectAfter = 250 * time.Millisecond
)

// listener shares one LISTEN connection between all watchers.
type listener struct {
	config *pgx.ConnConfig
	cancel context.CancelFunc
	done   chan struct{}

	mu       sync.Mutex
	watchers map[*watcher]struct{}
}

type watcher struct {
	channel string
	changed func(branchID string)
}

func startListener(ctx context.Context, config *pgx.ConnConfig) (*listener, error) {
	l := &listener{config: config, done: make(chan struct{}), watchers: map[*watcher]struct{}{}}
	conn, err := l.connect(ctx)
	if err != nil {
		return nil, err
	}
	ctx, l.cancel = context.WithCancel(context.WithoutCancel(ctx))
	go l.run(ctx, conn)
	return l, nil
}

func (l *listener) close() {
	l.cancel()
	<-l.done
}

func (l *listener) connect(ctx context.Context) (*pgx.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, l.config.ConnectTimeout)
	defer cancel()
	conn, err := pgx.ConnectConfig(ctx, l.config)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, "LISTEN "+strings.Join(channels, "; LISTEN ")); err != nil {
		hangUp(conn)
		return nil, err
	}
	return conn, nil
}

func (l *listener) run(ctx context.Context, conn *pgx.Conn) {
	defer close(l.done)
	for {
		for l.receive(ctx, conn) == nil {
			continue
		}
		hangUp(conn)
		for conn = nil; conn == nil; conn, _ = l.connect(ctx) { // an outage shows in Ping
			select {
			case <-ctx.Done():
				return
			case <-time.After(reconnectAfter):
			}
		}
		for _, channel := range channels {
			l.tell(channel, "")
		}
	}
}

// receive passes one notification on, or checks a connection that has been quiet.
func (l *listener) receive(ctx context.Context, conn *pgx.Conn) error {
	wait, cancel := context.WithTimeout(ctx, quietFor)
	defer cancel()
	n, err := conn.WaitForNotification(wait)
	if err == nil {
		l.tell(n.Channel, n.Payload)
		return nil
	}
	if !pgconn.Timeout(err) {
		return err
	}
	ping, cancel := context.WithTimeout(ctx, quietFor)
	defer cancel()
	return conn.Ping(ping)
}

func (l *listener) watch(channel string, changed func(string)) (stop func()) {
	w := &watcher{channel, changed}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watchers[w] = struct{}{}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.watchers, w)
	}
}

func (l *listener) tell(channel, branchID string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for w := range l.watchers {
		if w.channel == channel {
			w.changed(branchID)
		}
	}
}
