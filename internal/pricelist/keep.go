package pricelist

import (
	"cmp"
	"slices"
	"strings"

	"voiced/internal/menuedit"
)

// matches pairs the list's items with those of an older menu: by name and category, by a till's id, or by a name that is not repeated.
// A row's own number or code is no proof, since a new dish may take it over, and must not inherit allergens.
func (l *List) matches(old *menuedit.File) map[*menuedit.Item]*menuedit.Item {
	pairs, used := map[*menuedit.Item]*menuedit.Item{}, map[*menuedit.Item]bool{}
	inSquare := squareIDs(old, l.File)
	for _, key := range []func(*menuedit.Item) string{
		func(i *menuedit.Item) string { return inSquare[i] },
		func(i *menuedit.Item) string { return i.SKU + "\n" + fold(i.Name) },
		func(i *menuedit.Item) string {
			if l.lasting[i.SKU] {
				return i.SKU
			}
			return ""
		},
		func(i *menuedit.Item) string { return fold(i.Name) + "\n" + fold(i.Category) },
		func(i *menuedit.Item) string { // A name gains its category once another category has it too.
			return strings.TrimSuffix(fold(i.Name), " "+fold(speakable(remark.ReplaceAllString(i.Category, "")))) + "\n" + fold(i.Category)
		},
		func(i *menuedit.Item) string { return fold(i.Name) },
	} {
		was, is := map[string][]*menuedit.Item{}, map[string][]*menuedit.Item{}
		for i := range old.Items {
			if item := &old.Items[i]; !used[item] {
				was[key(item)] = append(was[key(item)], item)
			}
		}
		for i := range l.File.Items {
			if item := &l.File.Items[i]; pairs[item] == nil {
				is[key(item)] = append(is[key(item)], item)
			}
		}
		for k, items := range is {
			if k != "" && len(items) == 1 && len(was[k]) == 1 {
				pairs[items[0]], used[was[k][0]] = was[k][0], true
			}
		}
	}
	return pairs
}

// Continues reports whether the list is a later form of a menu, and not that of another restaurant.
func (l *List) Continues(old *menuedit.File) bool {
	return len(l.matches(old))*2 >= min(len(old.Items), len(l.File.Items))
}

// Fill takes from old the aliases, pronunciations, allergens and facts that a JSON menu leaves out.
func (l *List) Fill(old *menuedit.File) {
	for item, was := range l.matches(old) {
		if item.Aliases == nil {
			item.Aliases = was.Aliases
		}
		item.Allergens = cmp.Or(item.Allergens, was.Allergens)
		keepPronunciation(item, was)
	}
	l.eachOption(old, func(o, was *menuedit.Option) {
		if o.Aliases == nil {
			o.Aliases = was.Aliases
		}
		o.Allergens, o.Pronunciation = cmp.Or(o.Allergens, was.Allergens), cmp.Or(o.Pronunciation, was.Pronunciation)
	})
	if l.File.Name == old.Name {
		l.File.Pronunciation = cmp.Or(l.File.Pronunciation, old.Pronunciation)
	}
	if l.File.Facts == nil {
		l.File.Facts = old.Facts
	}
}

// keepPronunciation holds only while the name does.
func keepPronunciation(item, was *menuedit.Item) {
	if fold(item.Name) == fold(was.Name) {
		item.Pronunciation = cmp.Or(item.Pronunciation, was.Pronunciation)
	}
}

func (l *List) eachOption(old *menuedit.File, visit func(o, was *menuedit.Option)) {
	groups := groupsByID(old)
	for _, g := range l.File.Groups {
		for i := range g.Options {
			if was := groups[g.ID].Option(g.Options[i].ID); was != nil && fold(was.Name) == fold(g.Options[i].Name) {
				visit(&g.Options[i], was)
			}
		}
	}
}

func groupsByID(f *menuedit.File) map[string]*menuedit.Group {
	groups := map[string]*menuedit.Group{}
	for i := range f.Groups {
		groups[f.Groups[i].ID] = &f.Groups[i]
	}
	return groups
}

// Keep carries into a spreadsheet's menu what the owner has added to the old one.
func (l *List) Keep(old *menuedit.File) {
	f, pairs := l.File, l.matches(old)
	f.Name, f.Country, f.Facts = old.Name, old.Country, old.Facts
	f.Pronunciation, f.Notes, f.Additions, f.AdditionPrice = old.Pronunciation, cmp.Or(old.Notes, f.Notes), old.Additions, old.AdditionPrice
	if f.Currency != old.Currency && f.AdditionPrice != "" {
		f.Additions, f.AdditionPrice = "", ""
		l.warn("additions", "are no longer charged for: their price was in %s", old.Currency)
	}
	skus, numbers := map[string]int{}, map[string]bool{}
	for _, was := range pairs {
		skus[was.SKU] = 1
	}
	for _, item := range f.Items {
		for _, alias := range item.Aliases {
			numbers[alias] = isNumber(alias)
		}
	}
	for i := range f.Items {
		item := &f.Items[i]
		was := pairs[item]
		if was == nil {
			item.SKU = unique(skus, item.SKU)
			continue
		}
		numbered := slices.ContainsFunc(item.Aliases, isNumber)
		kept := slices.DeleteFunc(slices.Clone(was.Aliases), func(a string) bool { // The file's numbering is the one in print.
			return isNumber(a) && (numbered || numbers[a]) && !slices.Contains(item.Aliases, a)
		})
		item.SKU, item.Aliases = was.SKU, appendFilled(kept, item.Aliases...)
		item.Category, item.Description = cmp.Or(item.Category, was.Category), cmp.Or(item.Description, was.Description)
		item.Allergens = l.bothAllergens(item.Name, item.Allergens, was.Allergens)
		keepPronunciation(item, was)
		if len(item.Tags) == 0 {
			item.Tags = was.Tags
		}
	}
	l.eachOption(old, func(o, was *menuedit.Option) {
		o.Aliases, o.Allergens = appendFilled(slices.Clone(was.Aliases), o.Aliases...), l.bothAllergens(o.Name, o.Allergens, was.Allergens)
		o.Pronunciation = was.Pronunciation
	})
	l.keepChoices(old, pairs)
}

func isNumber(alias string) bool {
	n, ok := strings.CutPrefix(alias, "number ")
	return ok && menuNumber.MatchString(n)
}

// bothAllergens never lets a file take off an allergen that the owner has entered.
func (l *List) bothAllergens(name string, file, owner *[]string) *[]string {
	if file == nil || owner == nil {
		return cmp.Or(file, owner)
	}
	both := appendFilled(slices.Clone(*owner), *file...)
	if len(both) > len(*file) {
		l.warn(name, "keeps the allergens %s, though the file has %s: take one off on the Menu screen", menuedit.Allergens(&both), menuedit.Allergens(file))
	}
	return &both
}

// keepChoices keeps combos and includes, and, if the file lists no options, the owner's groups.
func (l *List) keepChoices(old *menuedit.File, pairs map[*menuedit.Item]*menuedit.Item) {
	f := l.File
	if !l.hasModifiers {
		for _, g := range old.Groups {
			if !strings.HasSuffix(g.ID, sizeSuffix) {
				f.Groups = append(f.Groups, g)
			}
		}
	}
	groups, stayed := groupsByID(f), map[string]bool{}
	for _, was := range pairs {
		stayed[was.SKU] = true
	}
	for i := range f.Items {
		item := &f.Items[i]
		was := pairs[item]
		if was == nil {
			continue
		}
		offered := func(option string) bool {
			return slices.ContainsFunc(item.Groups, func(id string) bool { return groups[id].Option(option) != nil })
		}
		for _, id := range was.Groups {
			switch g := groups[id]; {
			case slices.Contains(item.Groups, id) || strings.HasSuffix(id, sizeSuffix):
			case l.hasModifiers || slices.ContainsFunc(g.Options, func(o menuedit.Option) bool { return offered(o.ID) }):
				l.warn(item.Name, "no longer has the choice %q: the file's choices replace it", id)
			default:
				item.Groups = append(item.Groups, id)
			}
		}
		if !l.hasIncludes {
			item.Includes = slices.DeleteFunc(slices.Clone(was.Includes), func(id string) bool { return !offered(id) })
		}
		if stayed[was.Combo] {
			item.Combo = was.Combo
		}
	}
}
