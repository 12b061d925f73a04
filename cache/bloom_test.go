package cache

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"voiced/internal/testenv"
)

// bloomModule stands in for the BF commands, which plain builds of Redis lack.
// It accepts a BF.INSERT of one item, and keeps it in a set.
type bloomModule struct{ t *testing.T }

func (bloomModule) DialHook(next redis.DialHook) redis.DialHook { return next }

func (bloomModule) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if args := cmd.Args(); cmd.Name() == "command" && args[2] == "BF.INSERT" {
			args[2] = "SADD"
		}
		return next(ctx, cmd)
	}
}

func (m bloomModule) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		switch args := cmds[0].Args(); {
		case cmds[0].Name() == "bitfield":
			m.t.Error("a bitmap was used beside the BF commands")
		case len(args) == 8 && slices.Equal([]any{args[0], args[2], args[4], args[6]}, []any{"BF.INSERT", "CAPACITY", "ERROR", "ITEMS"}):
			copy(args, []any{"EVAL", "return {redis.call('SADD', KEYS[1], ARGV[4])}", 1, args[1], "", "", ""})
		}
		return next(ctx, cmds)
	}
}

func TestSeen(t *testing.T) {
	for _, module := range []bool{false, true} {
		t.Run(fmt.Sprint("module=", module), func(t *testing.T) {
			server, db := testenv.OwnRedis(t), &source{Store: seeded(t)}
			r, err := newRemote(server.URL(), "test", quiet)
			must(t, err)
			if module {
				r.client.AddHook(bloomModule{t})
			}
			c := start(r, db, quiet, refreshEvery)
			defer c.Close()
			key := func(i int) [sha256.Size]byte { return sha256.Sum256(fmt.Append(nil, i)) }
			for i := range 200 {
				if c.Seen(t.Context(), key(i)) {
					t.Fatalf("new key %d was seen", i)
				}
			}
			for i := range 200 { // a busy machine can make Redis seem away
				eventually(t, "an old key is seen", func() bool { return c.Seen(t.Context(), key(i)) })
			}
			must(t, server.Kill())
			if c.Seen(t.Context(), key(0)) {
				t.Error("a key was seen without Redis")
			}
		})
	}
}
