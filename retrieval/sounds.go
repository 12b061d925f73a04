package retrieval

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/english"
)

// unit is a word of some name, or two that follow each other, since a
// recogniser may put the spaces anywhere.
type unit struct {
	stems []string
	sound string
}

// soundIndex finds units by spelling and by sound.
type soundIndex struct {
	bySpelling map[string][]*unit
	// bySkeleton lists each unit under its skeleton, and under that with any one letter left out.
	bySkeleton map[string][]*unit
	// byStart lists long words under the letters that they are clipped to: "parm".
	byStart map[string][]*unit
}

// clipped is the length of a clipped word.
const clipped = 4

// foreignE finds a final "e" that is likely to be sounded: "penne", "edamame".
var foreignE = regexp.MustCompile(`(nn|ll|tt|[aeiou][^aeiou]+[aeiou][^aeiou]+[aeiou][^aeiou])e$`)

func newSoundIndex(names []*name) soundIndex {
	x := soundIndex{map[string][]*unit{}, map[string][]*unit{}, map[string][]*unit{}}
	seen := map[string]bool{}
	for _, n := range names {
		for i := range n.words {
			for end := i + 1; end <= min(i+2, len(n.words)); end++ {
				words := n.words[i:end]
				if key := strings.Join(words, " "); !seen[key] {
					seen[key] = true
					x.add(words, n.stems[i:end])
				}
			}
		}
	}
	return x
}

func (x soundIndex) add(words, stems []string) {
	u := &unit{stems, soundOf(words)}
	spelling := english.Stem(strings.Join(words, ""))
	x.bySpelling[spelling] = append(x.bySpelling[spelling], u)
	if slices.ContainsFunc(words, isNumber) || len(words) > 1 && (links[words[0]] || links[words[1]]) {
		return
	}
	x.addSound(u)
	if word := words[0]; len(words) == 1 {
		// A consonant would more likely begin another word: "milk" is not short for milkshake.
		if len(word) >= 2*clipped && strings.ContainsAny(word[clipped:clipped+1], "aeiou") {
			x.byStart[word[:clipped]] = append(x.byStart[word[:clipped]], u)
		}
		if foreignE.MatchString(word) {
			x.addSound(&unit{stems, english.Sound(strings.TrimSuffix(word, "e") + "y")})
		}
	}
}

func (x soundIndex) addSound(u *unit) {
	for _, key := range neighbours(english.Skeleton(u.sound)) {
		x.bySkeleton[key] = append(x.bySkeleton[key], u)
	}
}

func isNumber(word string) bool { return word != "" && '0' <= word[0] && word[0] <= '9' }

// soundOf runs words together, less a plural ending, which a phone line often loses.
func soundOf(words []string) string {
	var sound string
	for _, w := range words {
		next := english.Sound(w)
		if sound != "" && next != "" && sound[len(sound)-1] == next[0] {
			next = next[1:]
		}
		sound += next
	}
	if english.Plural(words[len(words)-1]) {
		return strings.TrimSuffix(sound, "s")
	}
	return sound
}

func neighbours(skeleton string) []string {
	keys := []string{skeleton}
	for i := range len(skeleton) {
		if len(skeleton) > 1 {
			keys = append(keys, skeleton[:i]+skeleton[i+1:])
		}
	}
	return keys
}

// hearing is a guess that some spoken words were a unit.
type hearing struct {
	*unit
	// length is the number of spoken words, and distance the sounds that differ.
	length   int
	distance float64
	// guessed is false when only the spaces differ.
	guessed bool
}

// The share of a unit's sounds that may differ. Words that make sense as they
// stand must be all but the same.
const (
	farthest         = 0.42
	farthestSensible = 0.13
	mostHearings     = 6
)

// hear lists what the words at the start of rest could have been.
func (x *Index) hear(rest []string) []hearing {
	var all []hearing
	stem := english.Stem(rest[0])
	if x.byStem[stem] != nil || joins(stem) { // Either of "and" and "with" may stand for the other.
		all = append(all, hearing{unit: &unit{[]string{stem}, english.Sound(rest[0])}, length: 1})
	}
	if !english.Ordinary(rest[0]) {
		for _, u := range x.sounds.byStart[rest[0]] {
			// It is far enough to count only beside other words of the name.
			all = append(all, hearing{unit: &unit{u.stems, english.Sound(rest[0])}, length: 1, distance: 1, guessed: true})
		}
	}
	sensible := true
	for n := 1; n <= min(3, len(rest)); n++ {
		words := rest[:n]
		last := words[n-1]
		sensible = sensible && (english.Ordinary(last) || isNumber(last) || x.byStem[english.Stem(last)] != nil)
		for _, u := range x.sounds.bySpelling[english.Stem(strings.Join(words, ""))] {
			if len(u.stems) != n && !slices.ContainsFunc(words, isNumber) && (n == 1 || words[0] != "a") {
				all = append(all, hearing{unit: u, length: n})
			}
		}
		if slices.ContainsFunc(words, isNumber) {
			break
		}
		limit := farthest
		if sensible {
			limit = farthestSensible
		}
		for _, h := range x.sounds.near(soundOf(words), limit) {
			if h.length = n; !borrows(words, h) {
				all = append(all, h)
			}
		}
	}
	return all
}

// borrows reports a guess that is no better for one of its outer words, which
// it would only swallow: "a" in "a paddy".
func borrows(words []string, h hearing) bool {
	if len(words) == len(h.stems) && slices.EqualFunc(words, h.stems, func(w, s string) bool { return english.Stem(w) == s }) {
		return true
	}
	n := len(words)
	return n > 1 && min(english.Distance(soundOf(words[1:]), h.sound), english.Distance(soundOf(words[:n-1]), h.sound)) <= h.distance
}

// near returns the units that sound most like sound.
func (x soundIndex) near(sound string, limit float64) []hearing {
	var found []hearing
	for _, key := range neighbours(english.Skeleton(sound)) {
		for _, u := range x.bySkeleton[key] {
			most := limit * float64(len(u.sound))
			if gap := len(u.sound) - len(sound); 0.6*float64(max(gap, -gap)) > most {
				continue
			}
			d := english.Distance(sound, u.sound)
			if d <= most && !slices.ContainsFunc(found, func(h hearing) bool { return h.unit == u }) {
				found = append(found, hearing{unit: u, distance: d, guessed: true})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b hearing) int {
		return cmp.Compare(a.distance/float64(len(a.sound)), b.distance/float64(len(b.sound)))
	})
	return found[:min(len(found), mostHearings)]
}
