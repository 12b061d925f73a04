package answer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"voiced/internal/answer/answertest"
	"voiced/order"
)

const notListed = "doesn't list"

// Every item, allergen and way of asking is checked against the cart's own rule for allergens.
func TestNoAllergenAnswerIsWrong(t *testing.T) {
	m := answertest.Menu(t)
	c := newCounter(m)
	allergens := map[string][]string{
		"dairy": {"milk"}, "eggs": {"egg"}, "gluten": {"gluten"}, "wheat": {"gluten"}, "nuts": {"peanuts", "tree_nuts"}, "peanuts": {"peanuts"},
		"soya": {"soy"}, "sesame": {"sesame"}, "fish": {"fish"}, "seafood": {"fish", "shellfish"}, "mustard": nil, "lupin": nil,
	}
	for _, item := range m.Items {
		known, complete := order.Line{SKU: item.SKU}.Allergens(m)
		for word, labels := range allergens {
			has := slices.ContainsFunc(labels, func(label string) bool { return slices.Contains(known, label) })
			for _, form := range []string{"does the %s have %s?", "is the %s %s free?", "is there any %[2]s in the %[1]s?", "does your %s contain %s"} {
				question := fmt.Sprintf(form, item.Name, word)
				got := c.ask(t, question)
				contains := strings.Contains(got, item.Name+" contain")
				if contains != has || !has && (!complete || labels == nil) && (strings.Contains(got, notListed) || !strings.Contains(got, "don't know")) {
					t.Errorf("%q: %q", question, got)
				}
			}
		}
	}
}

func TestAllergensOfChoicesAndOfTheCart(t *testing.T) {
	c := newCounter(answertest.Menu(t))
	c.expect(t,
		[]string{"is there dairy in the burger without cheddar?", notListed, "With cheddar"},
		[]string{"are there peanuts in the wings with satay?", "contain peanuts, from the satay"},
		[]string{"is there dairy in the roast chicken?", "depends", "mashed potatoes", "!" + notListed},
		[]string{"is there soy in the margherita?", "don't know about cauliflower crust or pepperoni"},
		[]string{"what sides are dairy free?", "fries", "!mashed", "!coleslaw", "don't know"},
		[]string{"which dressings have egg?", "ranch", "!balsamic"},
		[]string{"do you have gluten free pizza?", "gluten-free crust", "!" + notListed},
		[]string{"are the fries cooked in peanut oil?", "don't know", "!" + notListed},
		[]string{"are the fries made near anything with gluten?", "don't know", "!" + notListed},
		[]string{"is the linguine cooked in the same pan as shellfish?", "contains shellfish", "don't know"},
		[]string{"does the mushroom pizza have dairy?", "margherita pizza contains milk", "!" + notListed},
		[]string{"is the gluten free crust really gluten free?", "same oven"},
		[]string{"is the chicken cooked in the same oven as the ribs?", "don't know", "!rosemary"},
		[]string{"do you have any fish?", "grilled salmon"},
		[]string{"is the torte safe?", "egg, milk and tree nuts"},
	)
	c.Allergies = []order.Allergy{{Words: order.Private{Text: "tree nut"}}}
	c.expect(t, []string{"is the curry okay?", "contains tree nuts"}, []string{"is the torte okay for a nut allergy?", "contains tree nuts"})
	c.Allergies = append(c.Allergies, order.Allergy{Words: order.Private{Text: "kiwi"}})
	c.expect(t, []string{"is the sorbet okay?", "don't know", "!" + notListed, "!kiwi"})
	c.Cart = order.Cart{{ID: 1, Line: order.Line{SKU: "SALAD", Quantity: 1, Modifiers: []order.Modifier{{ID: "tahini"}}}}}
	c.expect(t,
		[]string{"does it have sesame?", "contains sesame, from the lemon tahini"},
		[]string{"is there sesame in my order?", "contains sesame"},
	)
}

func TestAllergensInAMenusOwnWords(t *testing.T) {
	newCounter(parse(t, `{"items": [
		{"sku": "A", "name": "baklava", "base_price": 4, "allergens": ["Walnuts", "Wheat", "Dairy", "honey"]},
		{"sku": "B", "name": "halva", "base_price": 4, "allergens": [], "description": "Topped with buttermilk and walnuts."},
		{"sku": "C", "name": "chips", "base_price": 4, "allergens": []},
		{"sku": "D", "name": "kibbeh", "base_price": 4, "allergens": ["peanuts"], "tags": ["gluten-free"]},
		{"sku": "E", "name": "dolma", "base_price": 4, "tags": ["dairy-free"]}],
		"facts": [{"topic": "fryer", "text": "We fry in peanut oil."}]}`)).expect(t,
		[]string{"does the baklava have nuts?", "contains walnuts"},
		[]string{"is there milk in the baklava?", "contains dairy"},
		[]string{"is there honey in the baklava?", "contains honey"},
		[]string{"is the baklava gluten free?", "contains wheat"},
		[]string{"are there walnuts in the halva?", "don't know", "!" + notListed},
		[]string{"is there any wheat in the chips?", notListed},
		[]string{"is there any gluten in the chips?", "don't know"},
		[]string{"is there any nuts in the chips?", "don't know"},
		[]string{"is there any peanuts in the chips?", "We fry in peanut oil.", "!" + notListed},
		[]string{"is the kibbeh gluten free?", "marks the kibbeh as gluten-free", "don't know"},
		[]string{"is the dolma dairy free?", "don't know", "!" + notListed},
	)
}
