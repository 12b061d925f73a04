package audio

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func chunk(id string, size uint32, body []byte) []byte {
	return append(le.AppendUint32([]byte(id), size), body...)
}

func sized(id string, body []byte) []byte { return chunk(id, uint32(len(body)), body) }

func riff(chunks ...[]byte) []byte {
	return append([]byte("RIFF\x00\x00\x00\x00WAVE"), slices.Concat(chunks...)...)
}

func formatBody(codec, channels uint16, rate uint32, bits uint16) []byte {
	b := le.AppendUint32(le.AppendUint16(le.AppendUint16(nil, codec), channels), rate)
	return le.AppendUint16(append(b, make([]byte, 6)...), bits)
}

func format(codec, channels uint16, rate uint32, bits uint16) []byte {
	return sized("fmt ", formatBody(codec, channels, rate, bits))
}

func samples(rate, channels int, put func([]byte, float32) []byte) (data []byte) {
	for _, s := range tone(440, rate) {
		for range channels {
			data = put(data, s)
		}
	}
	return data
}

func savedWAVs() map[string][]byte {
	s16 := func(b []byte, s float32) []byte { return le.AppendUint16(b, uint16(int16(s*32767))) }
	s24 := func(b []byte, s float32) []byte { return s16(append(b, 0), s) }
	s32 := func(b []byte, s float32) []byte { return s16(append(b, 0, 0), s) }
	u8 := func(b []byte, s float32) []byte { return append(b, byte(s*128+128.5)) }
	f32 := func(b []byte, s float32) []byte { return le.AppendUint32(b, math.Float32bits(s)) }
	f64 := func(b []byte, s float32) []byte { return le.AppendUint64(b, math.Float64bits(float64(s))) }
	mu := func(b []byte, s float32) []byte { return append(b, Encode(PCM([]float32{s}))...) }
	plain, pcm := format(codecPCM, 1, 8000, 16), samples(8000, 1, s16)
	extensible := slices.Concat(formatBody(codecExtensible, 2, 48000, 24), make([]byte, 8), []byte{codecPCM}, make([]byte, 15))
	return map[string][]byte{
		"8-bit":         riff(format(codecPCM, 1, 11025, 8), sized("data", samples(11025, 1, u8))),
		"stereo":        riff(format(codecPCM, 2, 44100, 16), sized("data", samples(44100, 2, s16))),
		"extensible":    riff(sized("fmt ", extensible), sized("data", samples(48000, 2, s24))),
		"32-bit":        riff(format(codecPCM, 1, 16000, 32), sized("data", samples(16000, 1, s32))),
		"float":         riff(format(codecFloat, 1, 22050, 32), sized("data", samples(22050, 1, f32))),
		"double":        riff(format(codecFloat, 1, 8000, 64), sized("data", samples(8000, 1, f64))),
		"mu-law":        riff(format(codecMulaw, 1, 8000, 8), sized("data", samples(8000, 1, mu))),
		"tags":          riff(chunk("JUNK", 3, []byte("abc\x00")), plain, sized("data", pcm), sized("LIST", []byte("INFO"))),
		"no pad byte":   riff(sized("LIST", []byte("abc")), plain, sized("data", pcm)),
		"streamed":      riff(plain, chunk("data", math.MaxUint32, pcm)),
		"streamed zero": riff(plain, chunk("data", 0, pcm)),
		"data first":    riff(sized("data", pcm), plain),
	}
}

func TestReadWAVAsPeopleSaveIt(t *testing.T) {
	want := tone(440, Rate)
	for name, file := range savedWAVs() {
		got, err := ReadWAV(bytes.NewReader(file))
		if err != nil || len(got) < len(want)-1 || len(got) > len(want) {
			t.Errorf("%s: %d samples, %v", name, len(got), err)
		} else if e := errorLevel(Floats(Decode(got)), want); e > -40 {
			t.Errorf("%s: error %.0f dB", name, e)
		}
	}
}

func TestReadWAVNamesTheCause(t *testing.T) {
	for want, file := range map[string][]byte{
		"empty":           nil,
		"MP3":             []byte("ID3\x04 and so on"),
		"M4A":             []byte("\x00\x00\x00\x20ftypM4A "),
		"not a WAV":       []byte("hello"),
		"no format chunk": riff(),
		"no data chunk":   riff(format(codecPCM, 1, 8000, 16)),
		"no channels":     riff(format(codecPCM, 0, 8000, 16)),
		"1 Hz":            riff(format(codecPCM, 1, 1, 16)),
		"format 0x11":     riff(format(0x11, 1, 8000, 4)),
	} {
		if _, err := ReadWAV(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWAVFileRoundTripAndLimit(t *testing.T) {
	want := Encode(PCM(tone(440, Rate)))
	var file bytes.Buffer
	if err := WriteWAV(&file, want); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "a.wav")
	if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadWAVFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the audio changed (%v)", err)
	}
	if err := os.Truncate(path, MaxWAVBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadWAVFile(path); err == nil || !strings.Contains(err.Error(), "a.wav: the file is larger than the limit of 64 MiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzReadWAV(f *testing.F) {
	for _, file := range savedWAVs() {
		f.Add(file[:200])
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if got, _ := ReadWAV(bytes.NewReader(file)); len(got) > len(file)*Rate/minWAVRate {
			t.Errorf("%d bytes grew to %d", len(file), len(got))
		}
	})
}
