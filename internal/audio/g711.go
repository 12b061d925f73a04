package audio

import "math/bits"

const (
	mulawBias = 0x84
	mulawClip = 32635
)

var mulawTable = func() (table [256]int16) {
	for i := range table {
		b := ^byte(i)
		table[i] = (int16(b&0x0F)<<3+mulawBias)<<(b>>4&7) - mulawBias
		if b&0x80 != 0 {
			table[i] = -table[i]
		}
	}
	return table
}()

// Decode expands mu-law to 16-bit samples.
func Decode(mulaw []byte) []int16 {
	pcm := make([]int16, len(mulaw))
	for i, b := range mulaw {
		pcm[i] = mulawTable[b]
	}
	return pcm
}

// Encode compresses 16-bit samples to mu-law.
func Encode(pcm []int16) []byte {
	mulaw := make([]byte, len(pcm))
	for i, s := range pcm {
		v, sign := int(s), 0
		if v < 0 {
			v, sign = -v, 0x80
		}
		v = min(v, mulawClip) + mulawBias
		exponent := bits.Len(uint(v)) - 8
		mulaw[i] = ^byte(sign | exponent<<4 | v>>(exponent+3)&0x0F)
	}
	return mulaw
}

func decodeALaw(b byte) int16 {
	b ^= 0x55
	v := int16(b&0x0F)<<4 + 8
	if exponent := b >> 4 & 7; exponent > 0 {
		v = (v + 0x100) << (exponent - 1)
	}
	if b&0x80 == 0 {
		return -v
	}
	return v
}
