package menuedit

import (
	"fmt"
	"slices"
	"strings"
)

// Offer gives a group to every item of a category, named in any letter case, and returns how many lacked it.
func (f *File) Offer(groupID, category string) (added int, err error) {
	var categories []string
	found := false
	for i := range f.Items {
		item := &f.Items[i]
		if !strings.EqualFold(item.Category, strings.TrimSpace(category)) {
			categories = append(categories, item.Category)
		} else if found = true; !slices.Contains(item.Groups, groupID) {
			item.Groups = append(item.Groups, groupID)
			added++
		}
	}
	if !found {
		slices.Sort(categories)
		return 0, fmt.Errorf("no item is in the category %.70q; the menu has %.300s", category, list(slices.Compact(categories)))
	}
	return added, nil
}
