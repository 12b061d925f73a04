package orderfsm

import (
	"encoding/json"
	"errors"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"voiced/menu"
	"voiced/order"
)

type object = map[string]any

// intentSchema holds for an intent on any menu.
var intentSchema = sync.OnceValue(func() *jsonschema.Schema {
	needs := func(field string, kinds ...order.IntentKind) object {
		return object{"if": object{"properties": object{"kind": object{"enum": kinds}}}, "then": object{"required": []string{field}}}
	}
	return compile(object{
		"properties": object{
			"kind": object{"enum": []order.IntentKind{
				order.IntentEdit, order.IntentClarify, order.IntentPick, order.IntentUndo, order.IntentStartOver,
				order.IntentYes, order.IntentNo, order.IntentDone, order.IntentRepeat, order.IntentRecap, order.IntentWait,
				order.IntentCancel, order.IntentGoodbye, order.IntentPerson, order.IntentAsk, order.IntentChat,
				order.IntentName, order.IntentPhone, order.IntentBadPhone, order.IntentAllergy, order.IntentMessage,
				order.IntentStatus, order.IntentEarlier, order.IntentNewOrder,
				order.IntentPickup, order.IntentDelivery, order.IntentAddress, order.IntentPostcode, order.IntentSameAddress,
				order.IntentOtherAddress, order.IntentOtherTime, order.IntentTime, order.IntentNote, order.IntentNoNote, order.IntentTexts, order.IntentNoTexts, order.IntentUsual,
				order.IntentOffMenu, order.IntentNotInCart, order.IntentForbidden, order.IntentUnclear, order.IntentTooLong, order.IntentLongNote, order.IntentCard,
			}},
			"lines":    object{"maxItems": maxLines},
			"readings": object{"maxItems": maxLines},
			"words":    object{"properties": object{"ref": object{"minLength": 1}}},
		},
		"allOf": []object{
			needs("words", order.IntentName, order.IntentPhone, order.IntentAllergy, order.IntentMessage,
				order.IntentAddress, order.IntentPostcode, order.IntentNote),
			needs("when", order.IntentTime),
			needs("readings", order.IntentClarify),
			needs("inquiry", order.IntentAsk),
		},
	})
})

func wellFormed(intent order.Intent) bool { return intentSchema().Validate(asJSON(intent)) == nil }

// lineSchema admits a known SKU in a quantity from 1 to 20.
func lineSchema(m *menu.Menu) *jsonschema.Schema {
	skus := object{}
	for _, item := range m.Items {
		skus[item.SKU] = true
	}
	// SKUs are property names, not an enum, which is searched one by one.
	return compile(object{"properties": object{
		"sku":      object{"properties": skus, "additionalProperties": false},
		"quantity": object{"minimum": 1, "maximum": order.MaxQuantity},
	}})
}

// modifierSchema admits an option of the groups, in a way that its group allows.
func modifierSchema(groups menu.Groups) *jsonschema.Schema {
	ids, halved := []string{}, []string{}
	for _, g := range groups {
		for _, o := range g.Options {
			ids = append(ids, o.ID)
			if g.Halves {
				halved = append(halved, o.ID)
			}
		}
	}
	return compile(object{
		"properties": object{
			"id":     oneOf(ids),
			"amount": object{"enum": []order.Amount{order.Light, order.Extra}},
			"part":   object{"enum": []order.Part{order.FirstHalf, order.SecondHalf, order.Side}},
			"count":  object{"minimum": 1, "maximum": order.MaxQuantity},
		},
		"if":   object{"properties": object{"id": oneOf(halved)}},
		"else": object{"properties": object{"part": object{"const": order.Side}}},
	})
}

func oneOf(values []string) any {
	if len(values) == 0 {
		return false
	}
	return object{"enum": values}
}

// compile panics, because only a bug here can make a schema invalid.
func compile(schema object) *jsonschema.Schema {
	const name = "urn:voiced:guard"
	c := jsonschema.NewCompiler()
	if err := c.AddResource(name, asJSON(schema)); err != nil {
		panic(err)
	}
	return c.MustCompile(name)
}

func asJSON(value any) (document any) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &document)
	}
	if err != nil {
		panic(err)
	}
	return document
}

// faults returns the top-level fields of a document that break the schema.
func faults(s *jsonschema.Schema, document any) map[string]bool {
	var invalid *jsonschema.ValidationError
	if !errors.As(s.Validate(document), &invalid) {
		return nil
	}
	fields := map[string]bool{}
	for queue := []*jsonschema.ValidationError{invalid}; len(queue) > 0; queue = queue[1:] {
		if at := queue[0].InstanceLocation; len(at) > 0 {
			fields[at[0]] = true
		}
		queue = append(queue, queue[0].Causes...)
	}
	return fields
}
