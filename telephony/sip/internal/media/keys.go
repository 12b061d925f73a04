package media

import (
	"encoding/binary"
	"slices"
)

const (
	keyNames = "0123456789*#"
	// fullSegment is near the longest duration that a packet can state.
	fullSegment = 0xF000
)

// press is one event of RFC 4733. All its packets have one timestamp, which is
// the only sure way to tell presses apart: the marker and the end get lost.
type press struct {
	start uint32
	code  byte
}

// keypad reports each press once, at the first of its packets to arrive.
type keypad struct {
	recent []press
	// overflows is set while the last press is about to go on under a new timestamp.
	overflows bool
}

// read returns the key that a packet begins, or "".
func (k *keypad) read(timestamp uint32, payload []byte) string {
	if len(payload) < 4 || int(payload[0]) >= len(keyNames) {
		return ""
	}
	p, ended := press{timestamp, payload[0]}, payload[1]&0x80 != 0
	goesOn := k.overflows && k.recent[len(k.recent)-1].code == p.code
	k.overflows = !ended && binary.BigEndian.Uint16(payload[2:]) >= fullSegment
	if slices.Contains(k.recent, p) {
		return ""
	}
	k.recent = append(k.recent[max(0, len(k.recent)-7):], p)
	if goesOn {
		return ""
	}
	return keyNames[p.code : p.code+1]
}
