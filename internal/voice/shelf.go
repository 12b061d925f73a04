package voice

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
)

// Shared keeps phrases where every node finds them. It may lose any.
type Shared interface {
	Phrase(ctx context.Context, key string) []byte
	KeepPhrase(ctx context.Context, key string, data []byte)
}

// shelf keeps warmed phrases outside the process, each as a CRC-32 and then the
// audio: in a folder, if there is one, and with the other nodes, if there are any.
type shelf struct {
	voice  string
	dir    string
	shared Shared
}

func (s shelf) key(text string) string {
	sum := sha256.Sum256([]byte(s.voice + "\x00" + text))
	return hex.EncodeToString(sum[:16])
}

func (s shelf) path(text string) string { return filepath.Join(s.dir, s.key(text)+".phrase") }

// load returns nil for a phrase that is missing or damaged.
func (s shelf) load(ctx context.Context, text string) (audio []byte) {
	if s.dir != "" {
		data, _ := os.ReadFile(s.path(text)) // a missing file is no audio
		audio = checked(data)
	}
	if audio == nil && s.shared != nil {
		audio = checked(s.shared.Phrase(ctx, s.key(text)))
	}
	return audio
}

func checked(data []byte) []byte {
	if len(data) <= crc32.Size || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return nil
	}
	return data[crc32.Size:]
}

func (s shelf) save(ctx context.Context, text string, audio []byte) error {
	data := append(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(audio)), audio...)
	if s.shared != nil {
		s.shared.KeepPhrase(ctx, s.key(text), data)
	}
	if s.dir == "" {
		return nil
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.dir, "*.part")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), s.path(text))
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
