package cache

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"

	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

func TestJunkIsReplaced(t *testing.T) {
	url, ctx := testenv.Redis(t), t.Context()
	n, raw := newNode(t, url, &source{Store: seeded(t)}), client(t, url)
	key := n.redis.key("main")
	for _, command := range [][]any{
		{"FLUSHALL"},
		{"SET", key, "\xff{"},
		{"SET", key, "null"},
		{"SET", key, `{"stamp": 1, "snapshot": {"id": "main", "name": "Old"}}`},
		{"SET", key, `{"stamp": 9000000000000000000, "snapshot": {"id": "main", "name": "From before a restore"}}`},
		{"LPUSH", key, "a list"},
	} {
		n.wantCurrent()
		must(t, raw.Del(ctx, key).Err())
		must(t, raw.Do(ctx, command...).Err())
		n.wantCurrent()
	}
}

func TestAChangeWhileRedisIsAwayIsNotHidden(t *testing.T) {
	for name, fault := range map[string]storetest.Fault{"cut": storetest.CutRequest, "hung": storetest.Hang} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			link := storetest.NewLink(t, testenv.Redis(t))
			n := newNode(t, link.URL, &source{Store: seeded(t)})
			n.wantCurrent()

			var tries atomic.Int32
			link.Rule(func(request []byte) storetest.Fault {
				if bytes.Contains(request, []byte(":main")) {
					tries.Add(1)
				}
				return fault
			})
			n.sellOut("PIE")
			eventually(t, "the change shows", func() bool { return len(n.soldOut()) == 1 })
			for range 20 {
				n.soldOut()
			}
			if got := tries.Load(); got > 2 || n.redis.mode.Load() != away { // a turn and the refresh may both try
				t.Errorf("Redis was tried %d times, and its mode is %d", got, n.redis.mode.Load())
			}
			if n.Ping(t.Context()) == nil {
				t.Error("Ping saw nothing wrong")
			}

			link.Always(storetest.Pass) // Redis still holds the old snapshot
			n.wantCurrent()
		})
	}
}

func TestRedisMayStartLate(t *testing.T) {
	t.Parallel()
	server := testenv.OwnRedis(t)
	must(t, server.Kill())
	n := newNode(t, server.URL(), &source{Store: seeded(t)})
	n.soldOut()
	must(t, server.Start(t.Context()))
	n.wantCurrent()
	must(t, n.Ping(t.Context()))
}

func TestWithoutRedis(t *testing.T) {
	db := &source{Store: seeded(t)}
	n := newNode(t, "", db)
	n.soldOut()
	n.sellOut("PIE")
	if got := n.soldOut(); !slices.Equal(got, []string{"PIE"}) {
		t.Errorf("got %q", got)
	}
	if _, err := New("redis://:sesame%zz@127.0.0.1", db, quiet); err == nil || strings.Contains(err.Error(), "sesame") {
		t.Errorf("got %v", err)
	}
}

// jsonModule stands in for RedisJSON, which plain builds of Redis lack. It
// accepts JSON.GET and JSON.SET of a whole document, and keeps it in a string.
type jsonModule struct{ t *testing.T }

func (m jsonModule) translate(cmd redis.Cmder) {
	args := cmd.Args()
	switch name := cmd.Name(); {
	case name == "command" && args[2] == "JSON.SET":
		args[2] = "SET"
	case name == "json.get" && len(args) == 2:
		args[0] = "GET"
	case name == "json.set" && len(args) == 4 && args[2] == "$" && json.Valid(args[3].([]byte)):
		copy(args, []any{"SET", args[1], args[3], "NX"}) // it cannot replace a key of another type
	case (name == "get" || name == "set") && strings.Contains(fmt.Sprint(args[1]), ":branch:"):
		m.t.Errorf("%s was used on a JSON key", name)
	}
}

func (jsonModule) DialHook(next redis.DialHook) redis.DialHook { return next }

func (m jsonModule) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		m.translate(cmd)
		return next(ctx, cmd)
	}
}

func (m jsonModule) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		for _, cmd := range cmds {
			m.translate(cmd)
		}
		return next(ctx, cmds)
	}
}

func TestRedisJSONIsUsedWherePresent(t *testing.T) {
	db, url := &source{Store: seeded(t)}, testenv.Redis(t)
	r, err := newRemote(url, "test", quiet)
	must(t, err)
	r.client.AddHook(jsonModule{t})
	n := node{start(r, db, quiet, refreshEvery), t, db}
	defer n.Close()
	n.wantCurrent()
	n.sellOut("PIE")
	must(t, n.Changed(t.Context(), "main"))
	n.wantCurrent()
	if ttl := client(t, url).TTL(t.Context(), r.key("main")).Val(); ttl <= 0 {
		t.Errorf("the key's time to live is %v", ttl)
	}
}
