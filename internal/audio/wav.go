package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

// MaxWAVBytes is the size of the largest WAV file that is read.
const MaxWAVBytes = 64 << 20

var (
	le          = binary.LittleEndian
	errTooLarge = fmt.Errorf("the file is larger than the limit of %d MiB", MaxWAVBytes>>20)
)

// ReadWAVFile is ReadWAV for the file at path. Its errors name the file.
func ReadWAVFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	if info, err := f.Stat(); err == nil && info.Size() > MaxWAVBytes {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	mulaw, err := ReadWAV(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return mulaw, nil
}

// ReadWAV converts a WAV file to 8 kHz mono mu-law. It reads integer PCM, float, mu-law and A-law, with any
// number of channels, at 4 to 768 kHz.
func ReadWAV(r io.Reader) ([]byte, error) {
	file, err := io.ReadAll(io.LimitReader(r, MaxWAVBytes+1))
	if err != nil {
		return nil, err
	}
	if len(file) > MaxWAVBytes {
		return nil, errTooLarge
	}
	if len(file) < 12 || string(file[8:12]) != "WAVE" || (string(file[:4]) != "RIFF" && string(file[:4]) != "RF64") {
		return nil, notWAV(file)
	}
	header, data := findChunks(file[12:])
	if header == nil {
		return nil, errors.New("the WAV file is damaged or cut short: it has no format chunk")
	}
	format, err := parseFormat(header)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, errors.New("the WAV file is damaged or cut short: it has no data chunk")
	}
	return format.toMulaw(data), nil
}

// findChunks returns the bodies of the format and data chunks, or nil for one that is missing.
func findChunks(rest []byte) (header, data []byte) {
	for len(rest) >= 8 && (header == nil || data == nil) {
		id, body := string(rest[:4]), rest[8:]
		// A recorder that streams cannot go back to write the size: it leaves a huge one, or zero.
		size := int(min(int64(le.Uint32(rest[4:])), int64(len(body))))
		if id == "data" && size == 0 && !startsWithChunk(body) {
			size = len(body)
		}
		switch id {
		case "fmt ":
			header = body[:size]
		case "data":
			data = body[:size]
		}
		rest = body[size:]
		// Some writers leave out the byte that pads an odd chunk.
		if size%2 == 1 && len(rest) > 0 && !startsWithChunk(rest) {
			rest = rest[1:]
		}
	}
	return header, data
}

func startsWithChunk(b []byte) bool {
	if len(b) < 8 || bytes.ContainsFunc(b[:4], func(r rune) bool { return r < ' ' || r > '~' }) {
		return false
	}
	return string(b[:4]) == "data" || int64(le.Uint32(b[4:])) <= int64(len(b)-8)
}

// notWAV names the format that the file really has, where its first bytes tell.
func notWAV(file []byte) error {
	at := func(offset int, magic string) bool {
		return len(file) >= offset && bytes.HasPrefix(file[offset:], []byte(magic))
	}
	var kind string
	switch {
	case len(file) == 0:
		return errors.New("the file is empty")
	case at(0, "ID3"), len(file) > 1 && file[0] == 0xFF && file[1]&0xE6 == 0xE2:
		kind = "an MP3"
	case at(4, "ftyp"):
		kind = "an MP4 or M4A"
	case at(0, "OggS"):
		kind = "an Ogg"
	case at(0, "fLaC"):
		kind = "a FLAC"
	case at(0, "FORM"):
		kind = "an AIFF"
	case at(0, "\x1A\x45\xDF\xA3"):
		kind = "a WebM"
	case at(0, "RIFX"):
		kind = "a big-endian RIFX"
	default:
		return errors.New("not a WAV file: it does not start with a RIFF WAVE header")
	}
	return fmt.Errorf("this is %s file, not a WAV file: %s", kind, convertHint)
}

// WriteWAV saves mu-law audio as 16-bit PCM, which every player opens.
func WriteWAV(w io.Writer, mulaw []byte) error {
	const headerBytes = 44
	size := 2 * len(mulaw)
	if int64(size) > math.MaxUint32-headerBytes {
		return errors.New("the audio is too long for a WAV file")
	}
	file := append(make([]byte, 0, headerBytes+size), "RIFF"...)
	file = le.AppendUint32(file, uint32(headerBytes-8+size))
	file = le.AppendUint32(append(file, "WAVEfmt "...), 16)
	file = le.AppendUint16(le.AppendUint16(file, codecPCM), 1) // mono
	file = le.AppendUint32(le.AppendUint32(file, Rate), 2*Rate)
	file = le.AppendUint16(le.AppendUint16(file, 2), 16) // bytes and bits in a sample
	file = le.AppendUint32(append(file, "data"...), uint32(size))
	for _, b := range mulaw {
		file = le.AppendUint16(file, uint16(mulawTable[b]))
	}
	_, err := w.Write(file)
	return err
}
