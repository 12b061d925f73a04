package textfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// SyntaxError is a fault at a place in a text. Both numbers start at 1.
type SyntaxError struct {
	Line, Column int
	Cause        string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Cause)
}

func errorAt(text []byte, offset int64, cause string) error {
	before := text[:max(0, min(offset, int64(len(text))))]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return &SyntaxError{bytes.Count(before, []byte("\n")) + 1, column + 1, cause}
}

// ParseJSON reads one JSON value, with numbers as json.Number. It refuses a
// repeated key, whose first value encoding/json would drop unseen. A whole
// number loses the ".0" that spreadsheets and data tools give it.
func ParseJSON(text []byte) (any, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("the file is empty")
	}
	var syntax *json.SyntaxError
	if err := json.Unmarshal(text, new(json.RawMessage)); errors.As(err, &syntax) {
		return nil, errorAt(text, syntax.Offset-1, "not valid JSON: "+explain(text, syntax))
	}
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	return readValue(d, text)
}

// explain puts the usual slips of a hand-edited file in plain words.
func explain(text []byte, err *json.SyntaxError) string {
	if strings.Contains(err.Error(), "unexpected end") {
		return "it ends before a bracket or a quote is closed"
	}
	before, rest := bytes.TrimSpace(text[:err.Offset-1]), text[err.Offset-1:]
	switch r, _ := utf8.DecodeRune(rest); {
	case (r == '}' || r == ']') && bytes.HasSuffix(before, []byte(",")):
		return "remove the comma before the closing bracket"
	case r == '/' || r == '#':
		return "comments are not allowed"
	case strings.ContainsRune("'“”‘’", r):
		return `use straight double quotes (")`
	case r >= utf8.RuneSelf:
		return fmt.Sprintf("unexpected character %q", r)
	}
	return err.Error()
}

func readValue(d *json.Decoder, text []byte) (any, error) {
	token, err := d.Token()
	if n, ok := token.(json.Number); ok {
		if whole, fraction, _ := strings.Cut(string(n), "."); strings.Trim(fraction, "0") == "" {
			token = json.Number(whole)
		}
	}
	open, nested := token.(json.Delim)
	if err != nil || !nested {
		return token, err
	}
	list, object := []any{}, map[string]any{}
	for d.More() {
		var key string
		if open == '{' {
			if token, err = d.Token(); err != nil {
				return nil, err
			}
			key, _ = token.(string)
			if _, repeated := object[key]; repeated {
				return nil, errorAt(text, d.InputOffset(), fmt.Sprintf("the field %q is given twice", key))
			}
		}
		value, err := readValue(d, text)
		if err != nil {
			return nil, err
		}
		if open == '{' {
			object[key] = value
		} else {
			list = append(list, value)
		}
	}
	if _, err := d.Token(); err != nil || open == '{' {
		return object, err
	}
	return list, nil
}
