package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"voiced/internal/audio"
	"voiced/internal/textfile"
	"voiced/menu"
	"voiced/order"
)

// MaxFileSize is the largest cases file, in bytes.
const MaxFileSize = 64 << 20

// Case is one call to rehearse.
type Case struct {
	ID     string  `json:"id"`
	Start  *Start  `json:"start"`
	Turns  []Turn  `json:"turns"`
	Expect *Expect `json:"expect"`
}

// Start is a call that is already under way.
type Start struct {
	Asked order.QuestionKind `json:"asked"`
	Lines []order.Line       `json:"lines"`
}

// Turn is typed words, or the path of a WAV file.
type Turn struct {
	Text  *string `json:"text"`
	Audio string  `json:"audio"`
}

// Expect is what a case checks. A field that is absent is not checked.
type Expect struct {
	Lines      *[]order.Line `json:"lines"`
	Total      *json.Number  `json:"total"`
	Placed     *bool         `json:"placed"`
	Handoff    *bool         `json:"handoff"`
	Unsure     *bool         `json:"unsure"`
	Name       *string       `json:"name"`
	Phone      *string       `json:"phone"`
	ReplyHas   words         `json:"reply_has"`
	ReplyLacks words         `json:"reply_lacks"`
}

// words is a list of strings, or just one.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*w = words{""}
		return json.Unmarshal(data, &(*w)[0])
	}
	return json.Unmarshal(data, (*[]string)(w))
}

// ParseCases reads a cases file whole, so that a fault on its last line shows
// before anything runs. Audio paths are relative to dir.
func ParseCases(data []byte, dir string, m *menu.Menu) ([]Case, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	var cases []Case
	for i, line := range bytes.Split(text, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		c, err := parseCase(line, dir, m)
		var syntax *textfile.SyntaxError
		if errors.As(err, &syntax) {
			syntax.Line = i + 1
			return nil, fmt.Errorf("%w (each case is one object on one line)", syntax)
		} else if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		if c.ID == "" {
			c.ID = fmt.Sprintf("line-%d", i+1)
		}
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		return nil, errors.New("the file has no cases")
	}
	return cases, nil
}

func parseCase(line []byte, dir string, m *menu.Menu) (Case, error) {
	var c Case
	document, err := textfile.ParseJSON(line)
	if err != nil {
		return c, err
	}
	dropLabels(document)
	if line, err = json.Marshal(document); err != nil {
		return c, err
	}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields() // a misspelt check would pass for ever
	var wrongType *json.UnmarshalTypeError
	if err := decoder.Decode(&c); errors.As(err, &wrongType) && wrongType.Field == "" {
		return c, errors.New("a case must be an object, one to a line")
	} else if wrongType != nil {
		return c, fmt.Errorf("%q cannot be a JSON %s", wrongType.Field, wrongType.Value)
	} else if err != nil {
		return c, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	if c.Turns == nil {
		return c, errors.New(`"turns" is missing`)
	}
	for i := range c.Turns {
		if err := c.Turns[i].resolve(dir); err != nil {
			return c, fmt.Errorf("turn %d: %w", i+1, err)
		}
	}
	if c.Start != nil {
		if err := c.Start.check(m); err != nil {
			return c, fmt.Errorf("start: %w", err)
		}
	}
	if e := c.Expect; e != nil && e.Total != nil {
		if _, err := m.Currency.Parse(e.Total.String()); err != nil {
			return c, fmt.Errorf("expect.total: %w", err)
		}
	}
	if e := c.Expect; e != nil && e.Lines != nil {
		fillQuantities(*e.Lines)
	}
	return c, nil
}

// dropLabels removes what a case says for its readers, such as a note or tags.
// An object stays, to be refused: it may be a misspelt "start" or "expect".
func dropLabels(document any) {
	fields, _ := document.(map[string]any)
	maps.DeleteFunc(fields, func(name string, value any) bool {
		_, object := value.(map[string]any)
		return !object && !slices.Contains([]string{"id", "start", "turns", "expect"}, strings.ToLower(name)) && !isCheck(name)
	})
}

// isCheck reports a key of Expect, which would check nothing if it were taken for a label.
func isCheck(name string) bool {
	return slices.ContainsFunc(reflect.VisibleFields(reflect.TypeFor[Expect]()), func(f reflect.StructField) bool {
		return f.Tag.Get("json") == name
	})
}

func (t *Turn) resolve(dir string) error {
	if (t.Text == nil) == (t.Audio == "") {
		return errors.New(`it needs either "text" or "audio"`)
	}
	if t.Audio == "" {
		return nil
	}
	if !filepath.IsAbs(t.Audio) {
		t.Audio = filepath.Join(dir, strings.ReplaceAll(t.Audio, `\`, "/"))
	}
	_, err := audio.ReadWAVFile(t.Audio)
	return err
}

func (s *Start) check(m *menu.Menu) error {
	if s.Asked != order.AskConfirm && s.Asked != order.AskName && s.Asked != order.AskPhone {
		return fmt.Errorf(`"asked" is %q, and must be confirm, name or phone`, s.Asked)
	}
	if len(s.Lines) == 0 {
		return errors.New(`"lines" is empty`)
	}
	fillQuantities(s.Lines)
	for _, l := range s.Lines {
		if m.Item(l.SKU) == nil {
			return fmt.Errorf("the menu has no SKU %q", l.SKU)
		}
		if gaps := l.Gaps(m); len(gaps) > 0 {
			return fmt.Errorf("%s lacks its required choice of %s", l.SKU, gaps[0].Group.Name)
		}
	}
	return nil
}

func fillQuantities(lines []order.Line) {
	for i := range lines {
		if lines[i].Quantity == 0 {
			lines[i].Quantity = 1
		}
	}
}
