package rulebook

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/branch"
	"voiced/menu"
)

// Zones are where the branch delivers.
var Zones = &List{
	About: About{ID: "zone", Title: "Delivery zones", Intro: "A caller gives an address and its postcode. Outside these zones, the agent offers pickup."},
	Noun:  "zone", None: "With no zone, every order is for pickup.", Limit: branch.MaxZones,
	entries: listOf[branch.Zone]{
		in: func(b *branch.Branch) *[]branch.Zone { return &b.Delivery.Zones },
		fields: fields[branch.Zone]{
			bound(Field{
				Name: "postcodes", Label: "Postcodes or ZIP codes", Placeholder: "60614, 60657", Required: true,
				Hint: "With commas between them. 606* is every code that starts so. SW1 covers SW1A, and not SW10.",
			}, Lines, func(z *branch.Zone) *[]string { return &z.Postcodes }, commas, readPostcodes),
			amount(Field{Name: "fee", Label: "Delivery fee", Placeholder: "Free"}, func(z *branch.Zone) *menu.Money { return &z.Fee }),
			amount(Field{Name: "minimum", Label: "Minimum order", Placeholder: "None", Hint: "For the food alone."}, func(z *branch.Zone) *menu.Money { return &z.Minimum }),
			number(Field{Name: "minutes", Label: "Journey, in minutes", Placeholder: "20", Hint: "Added to the wait that callers hear."}, 1, branch.MaxJourney,
				func(z *branch.Zone) *int { return &z.Minutes }),
		},
		check: branch.Zone.Validate,
		say: func(l Locale, z branch.Zone) (string, []string) {
			return sayFew(z.Postcodes), []string{
				when(z.Fee == 0, "no fee") + when(z.Fee != 0, "fee "+l.sayMoney(z.Fee)),
				when(z.Minimum != 0, "minimum "+l.sayMoney(z.Minimum)), fmt.Sprintf("%.0f minutes' journey", z.Journey().Minutes()),
			}
		},
	},
}

func commas(_ Locale, texts []string) string { return strings.Join(texts, ", ") }

var (
	// inTwoParts is a code with a space in it: British, Canadian, Irish, Dutch or Swedish.
	inTwoParts = regexp.MustCompile(`^([A-Z]{1,2}\d[A-Z\d]? \d([A-Z]{0,2}|[A-Z]\d)|[A-Z]\d[\dW] [A-Z\d]{4}|\d{4} [A-Z]{2}|\d{3} \d{2})\*?$`)
	// spanOfCodes is 60601-60610, which would be taken for one code that nobody has.
	spanOfCodes = regexp.MustCompile(`^(\d+)-(\d+)$`)
)

// readPostcodes takes spaces between codes as well as commas.
func readPostcodes(_ Locale, text string) (codes []string, err error) {
	for _, part := range split(strings.ToUpper(text)) {
		for words := strings.Fields(part); len(words) > 0 && len(codes) <= branch.MaxPostcodes; {
			code := words[0]
			if words = words[1:]; len(words) > 0 && inTwoParts.MatchString(code+" "+words[0]) {
				code, words = code+" "+words[0], words[1:]
			}
			if ends := spanOfCodes.FindStringSubmatch(code); ends != nil && len(ends[1]) == len(ends[2]) {
				return nil, fmt.Errorf("%.30q looks like a range: list each code, or write their start with a star, such as 606*", code)
			}
			if !slices.Contains(codes, code) {
				codes = append(codes, code)
			}
		}
	}
	if len(codes) > branch.MaxPostcodes {
		return nil, fmt.Errorf("a zone is limited to %d postcodes: write their start with a star, such as 606*", branch.MaxPostcodes)
	}
	return codes, branch.Zone{Postcodes: codes}.Validate()
}
