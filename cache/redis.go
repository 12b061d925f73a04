package cache

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// turnTimeout is the most that a turn waits for Redis to read or to write.
	turnTimeout  = 100 * time.Millisecond
	probeTimeout = time.Second
	probeEvery   = time.Second
	// expiry clears out the keys of branches and installations that are gone.
	expiry = 3 * refreshEvery
)

// How Redis is being used.
const (
	unprobed int32 = iota
	away
	asString
	asJSON
)

// remote is Redis. After one failure it is left alone until a probe in the
// background succeeds, so that an outage costs one timeout and not one a turn.
type remote struct {
	client *redis.Client // nil without Redis
	prefix string
	log    *slog.Logger
	mode   atomic.Int32
	// bloom is whether the server has the BF commands.
	bloom atomic.Bool
}

func newRemote(url, installation string, log *slog.Logger) (*remote, error) {
	// A release whose snapshot has other fields must not read this one's as complete.
	shape := sha256.Sum256([]byte(shapeOf(reflect.TypeFor[document]())))
	r := &remote{prefix: fmt.Sprintf("voiced:%s:%x:", installation, shape[:4]), log: log}
	if url == "" {
		return r, nil
	}
	var err error
	r.client, err = newClient(url)
	return r, err
}

// newClient returns a client that fails at once rather than try again.
func newClient(url string) (*redis.Client, error) {
	options, err := redis.ParseURL(url)
	if err != nil { // which may quote the password
		return nil, errors.New("the Redis URL is not valid: write it as redis://:password@host:6379/0, with signs in the password percent-encoded")
	}
	options.ContextTimeoutEnabled = true
	options.MaxRetries = -1
	options.DialerRetries = 1
	options.DialTimeout = probeTimeout
	options.DisableIdentity = true
	options.Protocol = 2
	return redis.NewClient(options), nil
}

// shapeOf describes the JSON form of a type.
func shapeOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return t.Kind().String() + " " + shapeOf(t.Elem())
	case reflect.Struct:
		shape := "{"
		for field := range t.Fields() {
			if field.IsExported() {
				shape += field.Name + string(field.Tag) + shapeOf(field.Type) + ";"
			}
		}
		return shape + "}"
	}
	return t.Kind().String()
}

func (r *remote) key(branchID string) string { return r.prefix + "branch:" + branchID }

// get returns a branch's document, which is zero if Redis has none to give.
func (r *remote) get(ctx context.Context, branchID string) document {
	mode := r.mode.Load()
	if mode < asString {
		return document{}
	}
	ctx, cancel := turnContext(ctx)
	defer cancel()
	d, err := r.read(ctx, r.client.Process, mode, branchID)
	if err != nil {
		r.fail(err)
	}
	return d
}

// turnContext drops the caller's deadline, so that a failure is always Redis's own.
func turnContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), turnTimeout)
}

// read takes junk for a missing key.
func (r *remote) read(ctx context.Context, send func(context.Context, redis.Cmder) error, mode int32, branchID string) (document, error) {
	name := "GET"
	if mode == asJSON {
		name = "JSON.GET"
	}
	cmd := redis.NewStringCmd(ctx, name, r.key(branchID))
	err := send(ctx, cmd)
	if errors.Is(err, redis.Nil) || redis.HasErrorPrefix(err, "WRONGTYPE") || redis.HasErrorPrefix(err, "Existing key has wrong") {
		return document{}, nil
	}
	var d document
	if err != nil || json.Unmarshal([]byte(cmd.Val()), &d) != nil || d.Snapshot.ID != branchID {
		return document{}, err
	}
	return d, nil
}

// put stores d, unless Redis has got a newer one. The stamp seen, which Redis
// had before d was read, cannot be newer: if it is higher, it is junk, or from
// before the source was restored from a backup.
func (r *remote) put(ctx context.Context, d document, seen int64) {
	mode := r.mode.Load()
	if mode < asString {
		return
	}
	ctx, cancel := turnContext(ctx)
	defer cancel()
	key := r.key(d.Snapshot.ID)
	write := func(tx *redis.Tx) error {
		held, err := r.read(ctx, tx.Process, mode, d.Snapshot.ID)
		if err != nil || held.Stamp > d.Stamp && held.Stamp != seen {
			return err
		}
		value, err := json.Marshal(d)
		if err != nil {
			return err
		}
		_, err = tx.TxPipelined(ctx, func(pipe redis.Pipeliner) error {
			if mode == asString {
				pipe.Set(ctx, key, value, expiry)
				return nil
			}
			pipe.Del(ctx, key) // JSON.SET refuses a key of another type
			pipe.Do(ctx, "JSON.SET", key, "$", value)
			pipe.Expire(ctx, key, expiry)
			return nil
		})
		return err
	}
	// If another write got in between and was older, the next read mends it.
	if err := r.client.Watch(ctx, write, key); err != nil && !errors.Is(err, redis.TxFailedErr) {
		r.fail(err)
	}
}

func (r *remote) fail(err error) {
	if r.mode.Swap(away) != away {
		r.log.Warn("Redis is not usable, so snapshots are read from the database", "error", err)
	}
}

// probe takes Redis into use if it accepts a write: one that is full or read-only still answers a PING.
func (r *remote) probe(ctx context.Context) {
	limited, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if err := r.client.Set(limited, r.prefix+"probe", "", probeEvery).Err(); err != nil {
		if ctx.Err() == nil {
			r.fail(err)
		}
		return
	}
	mode := asString // which also suits a server that forbids COMMAND
	if r.has(limited, "JSON.SET") {
		mode = asJSON
	}
	r.bloom.Store(r.has(limited, "BF.INSERT"))
	if r.mode.Swap(mode) == away {
		r.log.Info("Redis is usable again")
	}
}

func (r *remote) has(ctx context.Context, command string) bool {
	info, err := r.client.Do(ctx, "COMMAND", "INFO", command).Slice()
	return err == nil && len(info) == 1 && info[0] != nil
}

// keepProbing calls back each time that Redis returns.
func (r *remote) keepProbing(ctx context.Context, back func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(probeEvery):
		}
		if r.mode.Load() != away {
			continue
		}
		if r.probe(ctx); r.mode.Load() != away {
			back()
		}
	}
}

func (r *remote) ping(ctx context.Context) error {
	if r.client == nil {
		return errors.New("no Redis is set")
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return r.client.Ping(ctx).Err()
}

func (r *remote) close() error {
	if r.client == nil {
		return nil
	}
	return r.client.Close()
}
