package cache

import (
	"context"
	"time"
)

// phraseLife is how long audio that no node has asked for is kept.
const phraseLife = 30 * 24 * time.Hour

// Phrase returns the audio that any node kept under a key, or nil.
func (c *Cache) Phrase(ctx context.Context, key string) []byte {
	if c.redis.mode.Load() < asString {
		return nil
	}
	ctx, cancel := turnContext(ctx)
	defer cancel()
	audio, _ := c.redis.client.GetEx(ctx, c.phraseKey(key), phraseLife).Bytes() // or else it is synthesised again
	return audio
}

// KeepPhrase offers audio to the other nodes, and to this one after a restart.
func (c *Cache) KeepPhrase(ctx context.Context, key string, audio []byte) {
	if c.redis.mode.Load() < asString {
		return
	}
	ctx, cancel := turnContext(ctx)
	defer cancel()
	c.redis.client.Set(ctx, c.phraseKey(key), audio, phraseLife)
}

func (c *Cache) phraseKey(key string) string {
	return "voiced:" + c.source.Installation() + ":phrase:" + key
}
