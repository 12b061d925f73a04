// Package version says which build of voiced this is.
package version

import (
	"cmp"
	"runtime/debug"
)

// release is set by the release script.
var release string

// String returns the release's name, or else what Go recorded of the checkout.
func String() string {
	var module string
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return cmp.Or(release, module, "(devel)")
}
