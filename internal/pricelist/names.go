package pricelist

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

var plainLetters = strings.NewReplacer("ß", "ss", "ø", "o", "æ", "ae", "ł", "l", "ı", "i", "'", "", "’", "")

// fold leaves a text's words, in lower case and without accents.
func fold(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r >= 0x300 && r <= 0x36F:
			return -1
		case unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r):
			return r
		}
		return ' '
	}, norm.NFD.String(plainLetters.Replace(strings.ToLower(width.Fold.String(text)))))), " ")
}

// slug makes an id, short enough to take a suffix.
func slug(text string) string {
	runes := []rune(norm.NFC.String(strings.ReplaceAll(fold(text), " ", "-")))
	return string(runes[:min(len(runes), 80)])
}

type rewrite struct {
	from *regexp.Regexp
	to   string
}

func rewrites(pairs ...string) (all []rewrite) {
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, rewrite{regexp.MustCompile("(?i)" + pairs[i]), pairs[i+1]})
	}
	return all
}

// symbols turn what is written into what is said, in order.
var symbols = rewrites(
	`\([^()]*\p{Sc}[^()]*\)|[\p{So}\x{FE0F}*†‡_~¹²³⁰⁴-⁹]|[(\[]new!?[)\]]|\bnew!`, " ",
	`\(([a-kn-q])\)$`, " $1", `\bb\.b\.q\b\.?`, "BBQ", `# ?(\d)`, " number $1", ` w\.? `, " with ", `\b0,(\d)`, "0.$1", `(\pL) [x×] ?(\d\d?)$`, "$1 ($2 pieces)",
	`\b1/3 ?lbs?\b\.?`, "third pound", `(?:\b1/2|½) ?lbs?\b\.?`, "half pound", `(?:\b1/4|¼) ?lbs?\b\.?`, "quarter pound",
	`\bw/o(?:ut)?\b`, " without ", `\bw/`, " with ", `&amp;|[&+]`, " and ",
	`(^|[ (])(?:1/2|½)([ )]|$)`, "${1}half$2", `(^|[ (])(?:1/4|¼)([ )]|$)`, "${1}quarter$2",
	`(\d) ?%`, "$1 percent", `(\d) ?(?:"|”|″|''|in\.)`, "$1 inch ",
	`(\d) ?pcs\b\.?`, "$1 pieces", `(\d) ?pc\b\.?`, "$1 piece", `(\d) ?(?:fl\.? ?)?oz\b\.?`, "$1 ounce", `(\d) ?lbs?\b\.?`, "$1 pound",
	`(\d) ?(?:ltr|lt|l)\b\.?`, "$1 liter", `(\d) ?ml\b\.?`, "$1 milliliter", `(\d) ?cl\b\.?`, "$1 centiliter", `(\d) ?gr?\b\.?`, "$1 gram",
	`(\pL{2}) ?/ ?(\pL{2})`, "$1 or $2", ` +`, " ", `\( `, "(", ` \)`, ")", ` ?\(\)`, "",
)

var (
	shortForms = map[string]string{
		"lg": "Large", "lrg": "Large", "lge": "Large", "sm": "Small", "sml": "Small", "md": "Medium", "reg": "Regular", "rg": "Regular", "xl": "Extra Large",
		"chkn": "Chicken", "chk": "Chicken", "sand.": "Sandwich", "sndwch": "Sandwich", "asst": "Assorted", "btl": "Bottle", "dbl": "Double", "doz": "Dozen", "qt": "Quart", "pt": "Pint",
		"veg.": "Vegetable", "spl": "Special", "xtra": "Extra", "chix": "Chicken", "choc.": "Chocolate",
	}
	word         = regexp.MustCompile(`\pL+\.?`)
	plainName    = regexp.MustCompile(`^[\pL ]*$`)
	latinWord    = regexp.MustCompile(`[a-z]{3}|[A-Z]{4}`)
	otherScripts = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Arabic}\p{Devanagari}ー（）]+`)
	markup       = regexp.MustCompile(`(?i)</?(?:[abip]|br|em|strong|span|div|ul|li)\b[^<>]*>|\*\*`)
	dietMark     = regexp.MustCompile(`(?i) ?[(\[]((?:v|vg|ve|gf|df)(?:[,/ ]+(?:v|vg|ve|gf|df))*)[)\]]`)
	diets        = map[string]string{"v": "vegetarian", "vg": "vegan", "ve": "vegan", "gf": "gluten-free", "df": "dairy-free"}
)

// speakable spells out a name's symbols and abbreviations.
func speakable(name string) string {
	said := name
	if rest := otherScripts.ReplaceAllString(said, " "); rest != said && latinWord.MatchString(rest) { // The voice speaks English.
		said = strings.Trim(strings.Join(strings.Fields(rest), " "), " /|")
	}
	if !plainName.MatchString(said) || strings.Contains(said, " w ") {
		for _, s := range symbols {
			said = s.from.ReplaceAllString(said, s.to)
		}
	}
	said = word.ReplaceAllStringFunc(said, func(w string) string {
		for _, short := range []string{w, strings.TrimSuffix(w, ".")} {
			if long, ok := shortForms[strings.ToLower(short)]; ok {
				return long
			}
		}
		return w
	})
	if said = strings.Trim(said, " -–:,"); fold(said) == "" {
		return name
	}
	return said
}

// plainText takes out what a web page left in a cell.
func plainText(cell string) string {
	if !strings.ContainsAny(cell, "<&*") {
		return cell
	}
	text := strings.FieldsFunc(html.UnescapeString(markup.ReplaceAllString(cell, " ")), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return strings.Join(text, " ")
}

var (
	codeList   = regexp.MustCompile(`(?i) ?\((?:[a-r]\d?|[1-9]\d?)(?:, ?(?:[a-r]\d?|[1-9]\d?))+\)| [a-r](?:,(?:[a-r]|[1-9]\d?))+$`)
	oneCode    = regexp.MustCompile(`(?i) ?\((?:[a-kn-r]|[1-9]\d?)\)$`)
	pieceCount = regexp.MustCompile(`\(([1-9]\d?)\)`)
)

func pieces(n string) string {
	if n == "1" {
		return "1 piece"
	}
	return n + " pieces"
}

// takeCodes takes keys such as "(A, G, 3)" out of names. In a file that has none, "(8)" counts pieces.
func (r *reader) takeCodes(rows []*row) {
	coded := slices.ContainsFunc(rows, func(row *row) bool { return codeList.MatchString(row.name) })
	for _, row := range rows {
		if !coded {
			row.name = pieceCount.ReplaceAllStringFunc(row.name, func(n string) string { return "(" + pieces(strings.Trim(n, "()")) + ")" })
		} else if rest := oneCode.ReplaceAllString(codeList.ReplaceAllString(row.name, ""), ""); rest != row.name && fold(rest) != "" {
			r.warn(row.place, "%.60q is listed without its codes, which are not read as allergens", row.name)
			row.name = rest
		}
	}
}

// takeDiets moves marks such as "(V)" from a row's name to its tags.
func (r *row) takeDiets() {
	for _, m := range dietMark.FindAllStringSubmatch(r.name, -1) {
		for _, mark := range strings.Fields(fold(m[1])) {
			r.tags = appendFilled(r.tags, diets[mark])
		}
	}
	if rest := strings.TrimSpace(dietMark.ReplaceAllString(r.name, "")); rest != "" {
		r.name = rest
	}
}

var (
	markedNumber = regexp.MustCompile(`(?i)^(?:(?:#|no\.? ?|nr\.? ?)([a-z]?\d{1,3}[a-z]?)[.):]? *(?:[-–] )?|([a-z]{0,2}\d{1,3}[a-z]?)(?:[.):] +| [-–] ))(.*\pL.*)$|^(\d{1,3})[.)](\pL.*)$`)
	lastNumber   = regexp.MustCompile(`^(.*\pL.*?) ?\((\d{1,3})\)$`)
	bareNumber   = regexp.MustCompile(`(?i)^([a-z]?\d{1,3}[a-z]?) (\pL.*)$`)
	menuNumber   = regexp.MustCompile(`(?i)^#?([a-z]{0,2}\d{1,3}[a-z]?)(?:\.0?)?$`)
)

// takeNumbers moves menu numbers out of names. "7 Up" keeps its 7, unless nearly
// every name begins, or ends, with a number of its own. Numbers in names are the printed ones, so they outrank a column.
func takeNumbers(rows []*row) {
	names, bare, last := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, r := range rows {
		names[r.name] = true
		if m := bareNumber.FindStringSubmatch(r.name); m != nil && !measured.MatchString(speakable(r.name)) {
			bare[m[1]] = true
		}
		if m := lastNumber.FindStringSubmatch(r.name); m != nil {
			last[m[2]] = true
		}
	}
	most := func(numbers map[string]bool) bool { return len(numbers) > 4 && len(numbers)*5 >= len(names)*4 }
	inName, count := make([]string, len(rows)), 0
	for i, r := range rows {
		if m := markedNumber.FindStringSubmatch(r.name); m != nil {
			inName[i], r.name, count = m[1]+m[2]+m[4], m[3]+m[5], count+1
		} else if m := bareNumber.FindStringSubmatch(r.name); m != nil && most(bare) {
			inName[i], r.name, count = m[1], m[2], count+1
		} else if m := lastNumber.FindStringSubmatch(r.name); m != nil && most(last) {
			inName[i], r.name, count = m[2], m[1], count+1
		}
	}
	for i, r := range rows {
		if m := menuNumber.FindStringSubmatch(r.number); m != nil && inName[i] == "" && count*2 < len(rows) {
			inName[i] = m[1]
		}
		r.number = strings.TrimLeft(strings.ToUpper(inName[i]), "0")
	}
}
