package cache

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-redsync/redsync/v4"
	redsyncredis "github.com/go-redsync/redsync/v4/redis"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"github.com/redis/go-redis/v9"
)

// leaseTimeout is the wait for one server.
const leaseTimeout = 250 * time.Millisecond

// Leases are Redlock leases, each held while a majority of the servers say so.
// They are advice: one can be lost at any time, so its holder needs a fence
// elsewhere. With no servers, none is ever held.
type Leases struct {
	clients []*redis.Client
	locks   *redsync.Redsync
	prefix  string
}

// NewLeases returns leases on independent Redis servers, which need not be up.
// The installation keeps them apart from others' on the same servers.
func NewLeases(urls []string, installation string) (*Leases, error) {
	l := &Leases{prefix: "voiced:" + installation + ":lease:"}
	var pools []redsyncredis.Pool
	for _, url := range urls {
		client, err := newClient(url)
		if err != nil {
			return nil, errors.Join(err, l.Close())
		}
		l.clients, pools = append(l.clients, client), append(pools, goredis.NewPool(client))
	}
	l.locks = redsync.New(pools...)
	return l, nil
}

func (l *Leases) mutex(name, holder string, life time.Duration) *redsync.Mutex {
	return l.locks.NewMutex(l.prefix+name, redsync.WithExpiry(life), redsync.WithTimeoutFactor(float64(leaseTimeout)/float64(life)),
		redsync.WithValue(holder), redsync.WithGenValueFunc(func() (string, error) { return holder, nil }))
}

// Seize gives holder a lease, whoever has it, and reports whether it could.
func (l *Leases) Seize(ctx context.Context, name, holder string, life time.Duration) bool {
	l.each(ctx, func(ctx context.Context, _ int, c *redis.Client) { c.Del(ctx, l.prefix+name) })
	return len(l.clients) > 0 && l.mutex(name, holder, life).TryLockContext(ctx) == nil
}

// Extend renews a lease, and reports whether holder still had it.
func (l *Leases) Extend(ctx context.Context, name, holder string, life time.Duration) bool {
	return len(l.ExtendAll(ctx, map[string]string{holder: name}, life)) == 0
}

// extendAll takes the life in milliseconds and then each key's holder, and answers 1 for each that it renewed.
var extendAll = redis.NewScript(`
local kept = {}
for i, key in ipairs(KEYS) do
	kept[i] = redis.pcall("GET", key) == ARGV[i + 1] and redis.call("PEXPIRE", key, ARGV[1]) or 0
end
return kept`)

// ExtendAll is Extend for many leases, given as names by holder, in one request
// to each server. It returns the holders who no longer had theirs.
func (l *Leases) ExtendAll(ctx context.Context, names map[string]string, life time.Duration) (lost []string) {
	if len(names) == 0 {
		return nil
	}
	var holders, keys []string
	args := []any{life.Milliseconds()}
	for holder, name := range names {
		holders, keys, args = append(holders, holder), append(keys, l.prefix+name), append(args, holder)
	}
	answers := make([][]int64, len(l.clients))
	l.each(ctx, func(ctx context.Context, i int, c *redis.Client) {
		answers[i], _ = extendAll.Run(ctx, c, keys, args...).Int64Slice() // no answer is no vote
	})
	for i, holder := range holders {
		votes := 0
		for _, kept := range answers {
			if i < len(kept) && kept[i] == 1 {
				votes++
			}
		}
		if votes <= len(answers)/2 {
			lost = append(lost, holder)
		}
	}
	return lost
}

// Release gives up a lease, if holder has it.
func (l *Leases) Release(ctx context.Context, name, holder string) {
	ctx, cancel := context.WithTimeout(ctx, leaseTimeout)
	defer cancel()
	_, _ = l.mutex(name, holder, time.Second).UnlockContext(ctx) // or else it expires
}

// Holder returns who has a lease, or "" if no majority names anyone.
func (l *Leases) Holder(ctx context.Context, name string) string {
	named := make([]string, len(l.clients))
	l.each(ctx, func(ctx context.Context, i int, c *redis.Client) { named[i] = c.Get(ctx, l.prefix+name).Val() })
	votes := map[string]int{}
	for _, holder := range named {
		if votes[holder]++; votes[holder] > len(named)/2 {
			return holder
		}
	}
	return ""
}

func (l *Leases) each(ctx context.Context, do func(context.Context, int, *redis.Client)) {
	ctx, cancel := context.WithTimeout(ctx, leaseTimeout)
	defer cancel()
	var all sync.WaitGroup
	for i, c := range l.clients {
		all.Go(func() { do(ctx, i, c) })
	}
	all.Wait()
}

// Close closes the connections.
func (l *Leases) Close() (err error) {
	for _, c := range l.clients {
		err = errors.Join(err, c.Close())
	}
	return err
}
