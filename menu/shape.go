package menu

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
)

// checkShape reports each field that is unknown, missing or of the wrong type.
// A general validator would say /items/212; an owner needs the item's name.
func (p *problems) checkShape(place string, value any, s *jsonschema.Schema) {
	if len(s.OneOf) > 0 {
		if t := typeOf(value); t != "string" && t != "integer" && t != "number" {
			p.add(place, `must be an amount such as "4.50", not %s`, typeNames[t])
		}
		return
	}
	if t := typeOf(value); t != s.Type {
		p.add(place, "must be %s, not %s", typeNames[s.Type], typeNames[t])
		return
	}
	switch v := value.(type) {
	case []any:
		for i, element := range v {
			p.checkShape(placeOf(place, i, labelOf(element)), element, s.Items)
		}
	case map[string]any:
		p.checkFields(place, v, s)
	}
}

func (p *problems) checkFields(place string, object map[string]any, s *jsonschema.Schema) {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		field, known := s.Properties.Get(name)
		switch {
		case !known:
			p.add(place, "unknown field %q; the fields here are %s", name, strings.Join(slices.Collect(s.Properties.KeysFromOldest()), ", "))
		case object[name] != nil: // null reads as absent
			p.checkShape(strings.TrimPrefix(place+"."+name, "."), object[name], field)
		}
	}
	for _, name := range s.Required {
		if object[name] == nil {
			p.add(place, "%q is missing", name)
		}
	}
}

var typeNames = map[string]string{
	"string": "text in quotes", "integer": "a whole number", "number": "a number", "boolean": "true or false",
	"array": "a list", "object": "an object", "null": "null",
}

func typeOf(value any) string {
	switch v := value.(type) {
	case string:
		return "string"
	case json.Number:
		if _, err := strconv.ParseInt(string(v), 10, 32); err == nil {
			return "integer"
		}
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}

// labelOf is how an owner would know an entry of a list.
func labelOf(element any) string {
	object, _ := element.(map[string]any)
	for _, field := range []string{"sku", "id", "name", "topic"} {
		if label, _ := object[field].(string); label != "" {
			return label
		}
	}
	return ""
}

func placeOf(list string, index int, label string) string {
	if label == "" {
		return fmt.Sprintf("%s[%d]", list, index)
	}
	return fmt.Sprintf("%s[%d] (%.40q)", list, index, label)
}
