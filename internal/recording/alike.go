package recording

import "voiced/telephony"

// alike gives wrapper the optional abilities of line and no others, as a call asks a line's type what it can do.
func alike(wrapper, line telephony.Line) telephony.Line {
	t, transfers := line.(telephony.Transferer)
	r, releases := line.(telephony.Releaser)
	d, shows := line.(telephony.Display)
	switch {
	case transfers && releases && shows:
		return struct {
			telephony.Line
			telephony.Transferer
			telephony.Releaser
			telephony.Display
		}{wrapper, t, r, d}
	case transfers && releases:
		return struct {
			telephony.Line
			telephony.Transferer
			telephony.Releaser
		}{wrapper, t, r}
	case transfers && shows:
		return struct {
			telephony.Line
			telephony.Transferer
			telephony.Display
		}{wrapper, t, d}
	case releases && shows:
		return struct {
			telephony.Line
			telephony.Releaser
			telephony.Display
		}{wrapper, r, d}
	case transfers:
		return struct {
			telephony.Line
			telephony.Transferer
		}{wrapper, t}
	case releases:
		return struct {
			telephony.Line
			telephony.Releaser
		}{wrapper, r}
	case shows:
		return struct {
			telephony.Line
			telephony.Display
		}{wrapper, d}
	}
	return wrapper
}
