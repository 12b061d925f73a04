package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/invopop/jsonschema"
	checker "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// input reads one route's query or body.
type input struct {
	root   *jsonschema.Schema
	schema *checker.Schema
}

func (s *Site) inputOf(t reflect.Type) *input {
	named := newSchemas(s.enums)
	whole := named.reflect(t, false)
	text, err := json.Marshal(whole)
	must(err)
	document, err := checker.UnmarshalJSON(bytes.NewReader(text))
	must(err)
	compiler := checker.NewCompiler()
	compiler.AssertFormat()
	must(compiler.AddResource("urn:voiced:input", document))
	return &input{named.resolve(whole), compiler.MustCompile("urn:voiced:input")}
}

// must is for what depends on the program's own types alone.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (in *input) readBody(body []byte, v any) error {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	if !utf8.Valid(body) {
		return errors.New("the body is not UTF-8")
	}
	value, err := checker.UnmarshalJSON(bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("the body is not JSON (%w)", err)
	}
	if fault := unfit(value); fault != "" {
		return errors.New(fault)
	}
	if wrong, ok := errors.AsType[*checker.ValidationError](in.schema.Validate(value)); ok {
		return errors.New(in.explain(wrong))
	}
	err = json.Unmarshal(body, v)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %.40s", wrong.Field, wrong.Value)
	}
	return err
}

// readQuery passes over parameters that the route does not know, as proxies add their own.
func (in *input) readQuery(raw string, v any) error {
	query, err := url.ParseQuery(raw)
	if err != nil { // Dropping a mangled cursor would give the first page again.
		return fmt.Errorf("the query is malformed: %w", err)
	}
	fields := map[string]any{}
	for name, values := range query {
		property, known := in.root.Properties.Get(name)
		switch {
		case !known:
		case property.Type == "array":
			fields[name] = values
		case len(values) > 1:
			return fmt.Errorf("%s is given more than once", name)
		default:
			fields[name] = typed(values[0], property.Type)
		}
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return in.readBody(body, v)
}

// typed leaves as text what is not of the type, for the schema to refuse.
func typed(text, jsonType string) any {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && jsonType == "integer" {
		return n
	}
	if jsonType == "boolean" && (text == "true" || text == "false") {
		return text == "true"
	}
	return text
}

// unfit finds what PostgreSQL cannot store, and numbers that would take long to compare.
func unfit(value any) (fault string) {
	switch v := value.(type) {
	case string:
		if strings.ContainsRune(v, 0) {
			return "text cannot hold the character U+0000"
		}
	case json.Number:
		if _, exponent, _ := strings.Cut(strings.ToLower(string(v)), "e"); len(v) > 40 || len(exponent) > 4 {
			return "a number is too long"
		}
	case []any:
		for i := 0; i < len(v) && fault == ""; i++ {
			fault = unfit(v[i])
		}
	case map[string]any:
		for name, field := range v {
			if fault = unfit([]any{name, field}); fault != "" {
				break
			}
		}
	}
	return fault
}

// explain names the first fault. It repeats no value, which might be a secret.
func (in *input) explain(e *checker.ValidationError) string {
	for len(e.Causes) > 0 {
		e = slices.MinFunc(e.Causes, func(a, b *checker.ValidationError) int { return slices.Compare(a.InstanceLocation, b.InstanceLocation) })
	}
	name := strings.Join(e.InstanceLocation, ".")
	within := func(field string) string { return strings.TrimPrefix(name+"."+field, ".") }
	if p, ok := in.root.Properties.Get(name); ok && p.Type == "integer" && p.Minimum != "" && p.Maximum != "" {
		return fmt.Sprintf("%s must be a whole number from %s to %s", name, p.Minimum, p.Maximum)
	}
	switch k := e.ErrorKind.(type) {
	case *kind.Required:
		return within(k.Missing[0]) + " is missing"
	case *kind.AdditionalProperties:
		return fmt.Sprintf("there is no field %.70q", within(k.Properties[0]))
	case *kind.Type:
		if name == "" {
			return "the body must be a JSON object"
		}
		return fmt.Sprintf("%s must be a JSON %s, not %s", name, strings.Join(k.Want, " or "), k.Got)
	case *kind.Enum:
		return fmt.Sprintf("%s must be one of %q", name, k.Want)
	case *kind.Pattern:
		return fmt.Sprintf("%s does not have the form %s", name, k.Want)
	case *kind.Format:
		return fmt.Sprintf("%s is not a valid %s", name, k.Want)
	case *kind.MinLength:
		return fmt.Sprintf("%s is too short: its least length is %d", name, k.Want)
	case *kind.MaxLength:
		return fmt.Sprintf("%s is over the limit of %d characters", name, k.Want)
	case *kind.MaxItems:
		return fmt.Sprintf("%s is over the limit of %d entries", name, k.Want)
	}
	return name + ": " + e.ErrorKind.LocalizedString(message.NewPrinter(language.English))
}
