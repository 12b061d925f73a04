package semantic

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"voiced/internal/answer"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/retrieval"
)

// kind is a set of chunks that is searched apart. A stored menu is not
// embedded again, so a change to a kind's texts or keys needs a new name.
type kind string

const (
	entries  kind = "entries"
	passages kind = "passages"
)

var kinds = []kind{entries, passages}

func (k kind) chunks(m *menu.Menu) []store.Chunk {
	if k == entries {
		return entryChunks(m)
	}
	return passageChunks(m)
}

// entryChunks is a micro-chunk for each item and option.
func entryChunks(m *menu.Menu) []store.Chunk {
	var chunks []store.Chunk
	for _, item := range m.Items {
		chunks = append(chunks, store.Chunk{Key: "item " + item.SKU, Text: sentences(
			names(item.Name, item.Aliases), item.Description, names(item.Category, item.Tags), strings.Join(item.Allergens, ", "), item.SKU+" "+m.Currency.Format(item.Price))})
	}
	for g, group := range m.Groups {
		for o, option := range group.Options {
			chunks = append(chunks, store.Chunk{Key: fmt.Sprintf("option %d %d", g, o), Text: sentences(
				names(option.Name, option.Aliases), group.Name, strings.Join(option.Allergens, ", "), option.ID+" "+m.Currency.Format(option.Price))})
		}
	}
	return chunks
}

func passageChunks(m *menu.Menu) []store.Chunk {
	var chunks []store.Chunk
	for i, fact := range m.Facts {
		chunks = append(chunks, store.Chunk{Key: "fact " + strconv.Itoa(i), Text: sentences(fact.Topic, fact.Text)})
	}
	for _, item := range m.Items {
		if item.Description != "" {
			chunks = append(chunks, store.Chunk{Key: "item " + item.SKU, Text: sentences(item.Name, item.Description)})
		}
	}
	return chunks
}

func names(first string, others []string) string {
	return strings.Trim(strings.Join(append([]string{first}, others...), ", "), ", ")
}

// longestText keeps a chunk within the input limit of any hosted model.
const longestText = 2500

func sentences(parts ...string) string {
	for i, part := range parts {
		parts[i] = strings.TrimRight(part, ". ")
	}
	return clip(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ". ") + ".")
}

func clip(text string) string { return strings.ToValidUTF8(text[:min(len(text), longestText)], "") }

// entryOf returns the zero Entry for a key that the menu lacks.
func entryOf(m *menu.Menu, key string) retrieval.Entry {
	if sku, ok := strings.CutPrefix(key, "item "); ok {
		return retrieval.Entry{Item: m.Item(sku)}
	}
	var g, o uint
	if _, err := fmt.Sscanf(key, "option %d %d", &g, &o); err != nil || g >= uint(len(m.Groups)) || o >= uint(len(m.Groups[g].Options)) {
		return retrieval.Entry{}
	}
	return retrieval.Entry{Option: m.Groups[g].Options[o]}
}

// passageOf returns the zero Passage for a key that the menu lacks.
func passageOf(m *menu.Menu, key string) answer.Passage {
	var i uint
	if _, err := fmt.Sscanf(key, "fact %d", &i); err == nil && i < uint(len(m.Facts)) {
		return answer.Passage{Fact: &m.Facts[i]}
	}
	return answer.Passage{Item: entryOf(m, key).Item}
}
