package llm

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/invopop/jsonschema"

	"voiced/order"
)

// answer is what the model writes.
type answer struct {
	Intents []proposal `json:"intents"`
}

// proposal is the part of an order.Intent that a model may fill in.
type proposal struct {
	Kind order.IntentKind `json:"kind"`
	order.Edit
	Words string `json:"words,omitempty"`
}

// proposable leaves out yes, cancel and every other intent that commits a caller.
var proposable = []order.IntentKind{order.IntentEdit, order.IntentOffMenu, order.IntentUnclear, order.IntentDone, order.IntentPerson, order.IntentChat}

// modifierDepth is enough for a combo's side's size.
const modifierDepth = 3

// maxListed bounds each list: a small model may repeat itself until it is stopped.
const maxListed = 12

// schema is the same on every turn, because a new one is slow on its first use.
var schema = sync.OnceValue(func() json.RawMessage {
	enums := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[order.IntentKind](): enum(proposable...),
		reflect.TypeFor[order.Amount]():     enum(order.Light, order.Extra),
		reflect.TypeFor[order.Part]():       enum(order.FirstHalf, order.SecondHalf, order.Side),
	}
	reflected := (&jsonschema.Reflector{Anonymous: true, Mapper: func(t reflect.Type) *jsonschema.Schema { return enums[t] }}).Reflect(answer{})
	data, err := json.Marshal(strict(reflected, reflected.Definitions, modifierDepth))
	if err != nil {
		panic(err)
	}
	return data
})

func enum[T ~string](values ...T) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	for _, v := range values {
		s.Enum = append(s.Enum, v)
	}
	return s
}

// strict rewrites a schema in the subset that OpenAI and llama.cpp both enforce:
// no references, every field required, and null for an absent value. It returns
// nil for modifiers nested deeper than depth.
func strict(s *jsonschema.Schema, definitions jsonschema.Definitions, depth int) *jsonschema.Schema {
	if name, isRef := strings.CutPrefix(s.Ref, "#/$defs/"); isRef {
		if name == reflect.TypeFor[order.Modifier]().Name() {
			if depth--; depth < 0 {
				return nil
			}
		}
		s = definitions[name]
	}
	out := &jsonschema.Schema{Type: s.Type, Enum: s.Enum}
	switch s.Type {
	case "array":
		out.MaxItems = new(uint64(maxListed))
		if out.Items = strict(s.Items, definitions, depth); out.Items == nil {
			return nil
		}
	case "object":
		out.Properties, out.AdditionalProperties = jsonschema.NewProperties(), jsonschema.FalseSchema
		for name, field := range s.Properties.FromOldest() {
			if field = strict(field, definitions, depth); field == nil {
				continue
			}
			if !slices.Contains(s.Required, name) && field.Type != "array" {
				field = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{field, {Type: "null"}}}
			}
			out.Properties.Set(name, field)
			out.Required = append(out.Required, name)
		}
	}
	return out
}
