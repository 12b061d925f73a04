// Package textfile reads the bytes of text files as people really save them,
// and says where a JSON file goes wrong. It does no I/O.
package textfile

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Decode returns UTF-8 with \n line ends and no byte-order mark. It reads
// UTF-8, UTF-16 with or without a mark, and Windows-1252.
func Decode(data []byte) ([]byte, error) {
	var err error
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}), len(data) > 1 && data[0] != 0 && data[1] == 0:
		data, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}), len(data) > 1 && data[0] == 0 && data[1] != 0:
		data, err = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	case !utf8.Valid(data):
		data, err = charmap.Windows1252.NewDecoder().Bytes(bytes.TrimPrefix(data, mark))
	}
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("this is not a text file in UTF-8, UTF-16 or Windows-1252")
	}
	data = bytes.ReplaceAll(data, mark, nil) // joined files have several
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	return bytes.TrimSuffix(data, []byte{0x1A}), nil // DOS end-of-file
}

var mark = []byte("\uFEFF")
