package cache

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

// A filter lasts a day, and is sized for a million keys. As a bitmap it takes 2 MiB.
const (
	bloomLife     = 24 * time.Hour
	bloomCapacity = 1_000_000
	bloomBits     = 1 << 24
	bloomHashes   = 7
)

// Seen adds a hash to a Bloom filter, and guesses whether it was there. The
// guess can be wrong either way: the filter starts afresh each day, and when
// Redis loses it. Without Redis, every key is taken for new.
func (c *Cache) Seen(ctx context.Context, key [sha256.Size]byte) bool {
	r := c.redis
	if r.mode.Load() < asString {
		return false
	}
	ctx, cancel := turnContext(ctx)
	defer cancel()
	day := time.Now().UTC().Format(time.DateOnly)
	// Among the answers, fresh shows that the key was not there.
	name, fresh := r.prefix+"bits:"+day, any(int64(0))
	command := []any{"BITFIELD", name}
	for i := range bloomHashes {
		command = append(command, "SET", "u1", binary.BigEndian.Uint32(key[4*i:])%bloomBits, 1)
	}
	if r.bloom.Load() {
		name, fresh = r.prefix+"bloom:"+day, int64(1)
		command = []any{"BF.INSERT", name, "CAPACITY", bloomCapacity, "ERROR", 0.001, "ITEMS", key[:]}
	}
	var added *redis.Cmd
	_, err := r.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		added = pipe.Do(ctx, command...)
		pipe.Expire(ctx, name, bloomLife)
		return nil
	})
	if err != nil && !redis.HasErrorPrefix(err, "WRONGTYPE") {
		r.fail(err)
	}
	answers, err := added.Slice()
	return err == nil && !slices.Contains(answers, fresh)
}
