package voice

import "container/list"

// cache holds one voice's audio by text: pinned phrases for good, and the
// others while they are among the most recently used. Each kind has limit bytes.
type cache struct {
	limit                    int
	pinned                   map[string][]byte
	recent                   map[string]*list.Element
	order                    list.List // of entry, newest first
	pinnedBytes, recentBytes int
}

type entry struct {
	text  string
	audio []byte
}

func newCache(limit int) *cache {
	return &cache{limit: limit, pinned: map[string][]byte{}, recent: map[string]*list.Element{}}
}

func (c *cache) get(text string) []byte {
	if e := c.recent[text]; e != nil {
		c.order.MoveToFront(e)
		return e.Value.(entry).audio
	}
	return c.pinned[text]
}

func (c *cache) put(text string, audio []byte) {
	if len(audio) > c.limit || c.get(text) != nil {
		return
	}
	c.recent[text] = c.order.PushFront(entry{text, audio})
	c.recentBytes += len(audio)
	for c.recentBytes > c.limit {
		c.remove(c.order.Back())
	}
}

// pin reports whether there was room.
func (c *cache) pin(text string, audio []byte) bool {
	if c.pinned[text] != nil {
		return true
	}
	if c.pinnedBytes+len(audio) > c.limit {
		return false
	}
	if e := c.recent[text]; e != nil {
		c.remove(e)
	}
	c.pinned[text] = audio
	c.pinnedBytes += len(audio)
	return true
}

func (c *cache) remove(e *list.Element) {
	old := c.order.Remove(e).(entry)
	delete(c.recent, old.text)
	c.recentBytes -= len(old.audio)
}
