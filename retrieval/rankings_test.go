package retrieval

import "voiced/internal/english"

// Rankings gives tests the two rankings that Search fuses.
func (x *Index) Rankings(phrase string) (bm25, phonetic []Entry) {
	words := english.Words(phrase)
	return x.texts.rank(words), x.rankBySound(words)
}

// Fuse gives tests the fusion.
func Fuse(rankings ...[]Entry) []Entry { return fuse(rankings) }
