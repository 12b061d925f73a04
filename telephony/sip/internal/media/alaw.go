package media

import "voiced/internal/audio"

// law maps each byte of one G.711 law to the nearest of the other.
type law [256]byte

var fromALaw, toALaw = func() (from, to law) {
	var levels [256]int16
	for code := range levels {
		bits := code ^ 0x55
		level, segment := bits&0x0F<<4|8, bits>>4&7
		if segment > 0 {
			level = (level | 0x100) << (segment - 1)
		}
		levels[code] = int16(level * (bits>>7*2 - 1))
	}
	copy(from[:], audio.Encode(levels[:]))
	for mulaw := range to {
		want, least := int(audio.Decode([]byte{byte(mulaw)})[0]), 1<<16
		for code, level := range levels {
			if miss := max(want-int(level), int(level)-want); miss <= least {
				to[mulaw], least = byte(code), miss
			}
		}
	}
	return from, to
}()

// convert works in place.
func (l *law) convert(sound []byte) {
	for i, b := range sound {
		sound[i] = l[b]
	}
}
