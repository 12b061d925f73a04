package menu

import (
	"encoding/json"

	"github.com/invopop/jsonschema"
)

// The types below are the file format. Their tags make its JSON Schema, and
// checkShape reads that schema, so a field is declared in one place.

type fileMenu struct {
	Schema        string      `json:"$schema,omitempty" jsonschema_description:"Where an editor finds this schema."`
	Name          string      `json:"name,omitempty" jsonschema_description:"The restaurant's name, as the greeting says it."`
	Currency      string      `json:"currency,omitempty" jsonschema:"default=USD" jsonschema_description:"An ISO 4217 code."`
	Country       string      `json:"country,omitempty" jsonschema:"default=US" jsonschema_description:"An ISO 3166 code. It governs phone numbers."`
	Pronunciation string      `json:"pronunciation,omitempty" jsonschema_description:"The name spelled as it sounds, for the voice."`
	Notes         *bool       `json:"notes,omitempty" jsonschema_description:"Lets a line take notes such as 'no onions' where it has no such option. Off, if absent."`
	Additions     string      `json:"additions,omitempty" jsonschema:"enum=warn,enum=refuse,enum=charge,default=warn" jsonschema_description:"The rule for a note that asks for more food."`
	AdditionPrice *amount     `json:"addition_price,omitempty" jsonschema_description:"What each addition costs, if additions is 'charge'."`
	Groups        []fileGroup `json:"modifier_groups,omitempty"`
	Items         []fileItem  `json:"items" jsonschema:"minItems=1"`
	Facts         []fileFact  `json:"facts,omitempty" jsonschema_description:"What callers may be told, in the owner's words."`
}

type fileItem struct {
	SKU           string    `json:"sku" jsonschema:"minLength=1"`
	Name          string    `json:"name" jsonschema:"minLength=1"`
	Aliases       []string  `json:"aliases,omitempty" jsonschema_description:"Other names that callers use."`
	Category      string    `json:"category,omitempty"`
	BasePrice     amount    `json:"base_price"`
	Description   string    `json:"description,omitempty"`
	Allergens     *[]string `json:"allergens,omitempty" jsonschema_description:"Absent means not known. An empty list means none."`
	Tags          []string  `json:"tags,omitempty" jsonschema_description:"Such as vegan or spicy."`
	Groups        []string  `json:"modifier_groups,omitempty" jsonschema_description:"Ids of its groups, in the order to ask about them."`
	Includes      []string  `json:"includes,omitempty" jsonschema_description:"Ids of the options that come on it at no charge."`
	Combo         string    `json:"combo,omitempty" jsonschema_description:"The SKU that 'make it a combo' moves to."`
	Pronunciation string    `json:"pronunciation,omitempty" jsonschema_description:"The name spelled as it sounds, for the voice."`

	SquareVariation string `json:"square_variation,omitempty" jsonschema_description:"Its id in Square's catalog, unless its sizes have them."`
}

type fileGroup struct {
	ID      string       `json:"id" jsonschema:"minLength=1"`
	Name    string       `json:"name,omitempty" jsonschema_description:"What the agent calls the choice. The id, if absent."`
	Min     int          `json:"min,omitempty" jsonschema:"minimum=0"`
	Max     *int         `json:"max,omitempty" jsonschema:"minimum=1" jsonschema_description:"No limit, if absent."`
	Default string       `json:"default,omitempty" jsonschema_description:"The id of the option used when the caller says nothing."`
	Halves  bool         `json:"halves,omitempty" jsonschema_description:"Allows an option on one half."`
	Options []fileOption `json:"options" jsonschema:"minItems=1"`
}

type fileOption struct {
	ID            string    `json:"id" jsonschema:"minLength=1"`
	Name          string    `json:"name" jsonschema:"minLength=1"`
	Aliases       []string  `json:"aliases,omitempty"`
	Price         *amount   `json:"price,omitempty" jsonschema_description:"For one portion. Negative for a reduction."`
	ExtraPrice    *amount   `json:"extra_price,omitempty" jsonschema_description:"What 'extra' adds. One more portion, if absent."`
	HalfPrice     *amount   `json:"half_price,omitempty" jsonschema_description:"For a portion on one half. Half the price, if absent."`
	Allergens     *[]string `json:"allergens,omitempty" jsonschema_description:"Absent means not known. An empty list means none."`
	Groups        []string  `json:"modifier_groups,omitempty" jsonschema_description:"Ids of the further choices that it opens."`
	Pronunciation string    `json:"pronunciation,omitempty" jsonschema_description:"The name spelled as it sounds, for the voice."`

	SquareVariation string `json:"square_variation,omitempty" jsonschema_description:"For a size, the id in Square's catalog of the item in that size."`
	SquareModifier  string `json:"square_modifier,omitempty" jsonschema_description:"Its id as a modifier in Square's catalog."`
}

type fileFact struct {
	Topic string `json:"topic" jsonschema:"minLength=1" jsonschema_description:"What it is about, or the question that it answers."`
	Text  string `json:"text" jsonschema:"minLength=1" jsonschema_description:"Said to the caller word for word."`
}

// amount is money as the file has it: the digits of a string or of a number,
// which never pass through a float.
type amount string

func (a *amount) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(a))
	}
	*a = amount(data)
	return nil
}

func (amount) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{OneOf: []*jsonschema.Schema{
		{Type: "string", Pattern: `^[+-]?(\d+(\.\d*)?|\.\d+)$`},
		{Type: "number"},
	}}
}

func fileSchema() *jsonschema.Schema {
	s := (&jsonschema.Reflector{DoNotReference: true, Anonymous: true}).Reflect(&fileMenu{})
	s.Title = "voiced menu"
	return s
}

// Schema returns the JSON Schema of a menu file.
func Schema() ([]byte, error) { return json.MarshalIndent(fileSchema(), "", "  ") }
