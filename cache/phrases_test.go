package cache

import (
	"testing"

	"voiced/internal/testenv"
)

func TestAPhraseReachesOtherNodes(t *testing.T) {
	url, db := testenv.Redis(t), &source{Store: seeded(t)}
	a, b, alone := newNode(t, url, db), newNode(t, url, db), newNode(t, "", db)
	a.KeepPhrase(t.Context(), "hello", []byte{0, 0xff})
	alone.KeepPhrase(t.Context(), "other", []byte{1})
	if got := b.Phrase(t.Context(), "hello"); string(got) != "\x00\xff" {
		t.Errorf("got %q", got)
	}
	if b.Phrase(t.Context(), "other") != nil || alone.Phrase(t.Context(), "hello") != nil {
		t.Error("a node with no Redis shared a phrase")
	}
}
