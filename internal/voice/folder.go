package voice

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
)

// folder keeps phrases on disk, a file each: a CRC-32 and then the audio. With no dir it keeps nothing.
type folder struct {
	dir, voice string
}

func (f folder) path(text string) string {
	sum := sha256.Sum256([]byte(f.voice + "\x00" + text))
	return filepath.Join(f.dir, hex.EncodeToString(sum[:16])+".phrase")
}

// load returns nil for a file that is missing or damaged.
func (f folder) load(text string) []byte {
	if f.dir == "" {
		return nil
	}
	data, err := os.ReadFile(f.path(text))
	if err != nil || len(data) <= crc32.Size || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return nil
	}
	return data[crc32.Size:]
}

func (f folder) save(text string, audio []byte) error {
	if f.dir == "" {
		return nil
	}
	if err := os.MkdirAll(f.dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(f.dir, "*.part")
	if err != nil {
		return err
	}
	_, err = file.Write(append(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(audio)), audio...))
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), f.path(text))
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
