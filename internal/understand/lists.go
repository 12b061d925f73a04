package understand

import (
	"slices"
)

func some[T any](all []T, test func(T) bool) bool { return slices.ContainsFunc(all, test) }

func every[T any](all []T, test func(T) bool) bool {
	return !some(all, func(x T) bool { return !test(x) })
}

// lastOf returns the last of a list, or the zero value if it is empty.
func lastOf[T any](all []T) (last T) {
	if len(all) > 0 {
		last = all[len(all)-1]
	}
	return last
}

// onlyLast cuts a list down to its last.
func onlyLast[T any](all []T) []T { return all[max(0, len(all)-1):] }

func keep[T any](all []T, wanted func(T) bool) []T {
	var kept []T
	for _, x := range all {
		if wanted(x) {
			kept = append(kept, x)
		}
	}
	return kept
}

// prefer keeps the wanted ones, unless there are none.
func prefer[T any](all []T, wanted func(T) bool) []T {
	if kept := keep(all, wanted); len(kept) > 0 {
		return kept
	}
	return all
}
