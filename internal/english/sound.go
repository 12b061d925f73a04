package english

import "strings"

// spellings are tried in order at each letter; "^" and "$" are a word's ends.
// Capitals stand for sounds that have no letter: long vowels, C for "ch",
// S for "sh" and T for "th".
var spellings = func() (byLetter [256][][2]string) {
	const rules = "^kn=n ^wr=r ^ps=s ^gn=n ^wh=w ^x=z ^gh=g ^y=y ^tie$=tI ^pie$=pI thai=tI tch=C scul=sul sch=sk chr=kr cch=k ch=C sh=S th=T ph=f " +
		"eigh=A igh=I ough=O augh=o ghe=ge ghi=gi gha=ga gh= ck=k qu=kw q=k x=ks dge=j dg=j tion=Sun sion=Sun mb$=m lk=lk " +
		"cce=Ce cci=Ci ce$=s ce=se ci=si cy=sE c=k ge$=j zz=z " +
		"eau=O eu=U ee=E ea=E ie$=E ie=E ei=A ey$=E ey=A ae=A ai=A ay=A oo=U ou=U ew=U ue$=U ui=U oa=O oe$=O ow=O oi=oE oy=oE " +
		"au=o aw=o ah$=a eh$=A oh=O er=ur ir=ur y$=E i$=E o$=O y=i"
	for rule := range strings.FieldsSeq(rules) {
		from, to, _ := strings.Cut(rule, "=")
		byLetter[from[0]] = append(byLetter[from[0]], [2]string{from, to})
	}
	return byLetter
}()

// Sound spells a word roughly as it is said, one byte a sound.
func Sound(word string) string {
	text := "^" + silentE(word) + "$"
	out := make([]byte, 0, len(word))
	for i := 0; i < len(text); {
		from, to := text[i:i+1], text[i:i+1]
		for _, rule := range spellings[text[i]] {
			if strings.HasPrefix(text[i:], rule[0]) {
				from, to = rule[0], rule[1]
				break
			}
		}
		for _, c := range []byte(to) {
			if c != '^' && c != '$' && (len(out) == 0 || out[len(out)-1] != c) {
				out = append(out, c)
			}
		}
		i += len(from)
	}
	return string(out)
}

// silentE lengthens the vowel before a final "e", and drops the "e": "coke" is "cOk".
func silentE(word string) string {
	base, ending := word, ""
	if n := len(word); n > 3 && word[n-2] == 'e' && (word[n-1] == 's' || word[n-1] == 'd') {
		base, ending = word[:n-1], word[n-1:]
	}
	n := len(base)
	if n < 3 || base[n-1] != 'e' || isVowel(base[n-2]) || !strings.ContainsAny(base[:n-1], "aeiouy") || strings.HasSuffix(base, "tte") {
		return word
	}
	head, last := base[:n-2], base[n-2:n-1]
	if isVowel(base[n-3]) && (n == 3 || !isVowel(base[n-4])) {
		head = base[:n-3] + strings.ToUpper(base[n-3:n-2])
	}
	switch {
	case last == "c":
		last = "s"
	case last == "g":
		head, last = strings.TrimSuffix(head, "d"), "j"
	case last == "l" && !isVowel(base[n-3]):
		last = "ul"
	}
	return head + last + ending
}

func isVowel(c byte) bool { return strings.IndexByte("aeiouAEIOU", c) >= 0 }

// kin gives consonants that a phone line confuses the same letter.
var kin = func() (kin [256]byte) {
	for c := range kin {
		kin[c] = byte(c)
	}
	for _, family := range []string{"pb", "tdT", "kg", "fv", "sz", "CSj", "mn"} {
		for _, c := range []byte(family) {
			kin[c] = family[0]
		}
	}
	return kin
}()

// Skeleton is a sound's consonants, with like ones made the same. Words that
// sound alike have skeletons that differ by one letter at most.
func Skeleton(sound string) string {
	out := make([]byte, 0, len(sound))
	for _, c := range []byte(sound) {
		if !isVowel(c) && c != 'h' && c != 'w' && c != 'y' && (len(out) == 0 || out[len(out)-1] != kin[c]) {
			out = append(out, kin[c])
		}
	}
	return string(out)
}

// What it costs, in tenths of a sound, to mishear or to miss one.
var swapCost, gapCost = func() (swap [128][128]uint8, gap [128]uint8) {
	near := func(a, b byte, pairs string) bool {
		return strings.Contains(pairs, string([]byte{a, b})) || strings.Contains(pairs, string([]byte{b, a}))
	}
	for a := range byte(128) {
		gap[a] = 9
		if isVowel(a) || a == 'h' || a == 'w' || a == 'y' {
			gap[a] = 6
		}
		for b := range byte(128) {
			switch {
			case a == b:
			case near(a, b, "sz iE eE oO uU aA iI eA au ao ei"):
				swap[a][b] = 3
			case isVowel(a) && isVowel(b):
				swap[a][b] = 5
			case kin[a] == kin[b]:
				swap[a][b] = 4
			case near(a, b, "lr fT sS sT bv kC gj pf tk pt bd wv wU yE sf tC jh"):
				swap[a][b] = 7
			default:
				swap[a][b] = 11
			}
		}
	}
	return swap, gap
}()

// Distance is how many sounds differ between two results of Sound. A near
// miss counts as part of one.
func Distance(a, b string) float64 {
	const longest = 47
	if len(a) > longest || len(b) > longest {
		return float64(max(len(a), len(b)))
	}
	var row [longest + 1]int
	for j := range len(b) {
		row[j+1] = row[j] + int(gapCost[b[j]&127])
	}
	for i := range len(a) {
		x := a[i] & 127
		diagonal := row[0]
		row[0] += int(gapCost[x])
		for j := range len(b) {
			y := b[j] & 127
			best := min(diagonal+int(swapCost[x][y]), row[j+1]+int(gapCost[x]), row[j]+int(gapCost[y]))
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return float64(row[len(b)]) / 10
}
