package menu

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"voiced/internal/textfile"
)

// MaxFileSize is the largest menu file that Parse reads, in bytes.
const MaxFileSize = 16 << 20

// Parse reads and validates a menu file. Its error names the place and the
// cause of each fault, one a line.
func Parse(data []byte) (*Menu, error) {
	if len(data) > MaxFileSize {
		return nil, fmt.Errorf("the file is over the limit of %d MB", MaxFileSize>>20)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	document, err := textfile.ParseJSON(text)
	if err != nil {
		return nil, err
	}
	var b builder
	b.checkShape("", document, fileSchema())
	if err := b.err(); err != nil {
		return nil, err
	}
	if text, err = json.Marshal(document); err != nil { // as it was checked
		return nil, err
	}
	var file fileMenu
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	m := b.menu(&file)
	if err := b.err(); err != nil {
		return nil, err
	}
	file.Schema = ""
	if m.source, err = json.Marshal(file); err != nil {
		return nil, err
	}
	sum := sha256.Sum256(m.source)
	m.version = hex.EncodeToString(sum[:12])
	return m, nil
}

// problems collects faults, so that an owner can mend several in one go.
type problems struct {
	shown []string
	count int
}

const maxProblemsShown = 10

func (p *problems) add(place, format string, args ...any) {
	if p.count++; p.count > maxProblemsShown {
		return
	}
	if place == "" {
		place = "the menu"
	}
	p.shown = append(p.shown, place+": "+fmt.Sprintf(format, args...))
}

func (p *problems) err() error {
	if p.count == 0 {
		return nil
	}
	message := strings.Join(p.shown, "\n")
	if more := p.count - len(p.shown); more > 0 {
		message += fmt.Sprintf("\nand %d more", more)
	}
	return errors.New(message)
}
