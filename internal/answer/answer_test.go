package answer_test

import (
	"strings"
	"testing"
	"time"

	"voiced/internal/answer"
	"voiced/internal/answer/answertest"
	"voiced/internal/branch"
	"voiced/internal/understand"
	"voiced/menu"
	"voiced/order"
)

// counter asks a desk what the parser makes of some words, on a Friday at noon.
type counter struct {
	parser *understand.Parser
	desk   *answer.Desk
	answer.Question
}

func newCounter(m *menu.Menu) *counter {
	parser := understand.New(m)
	return &counter{parser, answer.New(m, parser.Index()), answer.Question{Now: time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)}}
}

func (c *counter) ask(t *testing.T, words string) string {
	t.Helper()
	heard := understand.Context{Cart: c.Cart, Asked: order.Question{Kind: order.AskMore}}
	for _, e := range c.Cart {
		heard.Focus = []order.LineID{e.ID}
	}
	var said []string
	for _, i := range c.parser.Parse(words, heard) {
		if q := c.Question; i.Kind == order.IntentAsk {
			q.Inquiry, q.Words = i.Inquiry, i.Words.Text
			said = append(said, c.desk.Answer(t.Context(), q)...)
		}
	}
	return strings.Join(said, " ")
}

// expect takes a question, what the answer has, and after a "!" what it lacks.
func (c *counter) expect(t *testing.T, rows ...[]string) {
	t.Helper()
	for _, row := range rows {
		got := c.ask(t, row[0])
		for _, want := range row[1:] {
			if words, lacks := strings.CutPrefix(want, "!"); strings.Contains(got, words) == lacks {
				t.Errorf("%q: got %q, want %q", row[0], got, want)
			}
		}
	}
}

func parse(t *testing.T, text string) *menu.Menu {
	t.Helper()
	m, err := menu.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestPricesAndStock(t *testing.T) {
	c := newCounter(answertest.Menu(t))
	c.Branch.SoldOut = []string{"RICE", "SORBET", "dressing/ranch", "burger_extras/bacon"}
	c.expect(t,
		[]string{"how much is a margherita?", "small is eleven dollars", "large is seventeen dollars"},
		[]string{"how much is a large margherita with pesto?", "eighteen dollars and seventy-five cents"},
		[]string{"how much is the salmon?", "starts at twenty-three dollars"},
		[]string{"how much is extra cheese?", "one dollar and fifty cents more"},
		[]string{"how much are the sides?", "three dollars and seventy-five cents", "seven dollars and fifty cents"},
		[]string{"what's the cheapest dessert?", "peach cobbler"},
		[]string{"how much is the mango sorbet?", "sold out"},
		[]string{"do you have mango sorbet?", "sold out", "!Yes"},
		[]string{"do you have bacon?", "out of bacon"},
		[]string{"what vegan sides do you have?", "fries", "!wild rice"},
		[]string{"what dressings do you have?", "balsamic", "!ranch"},
		[]string{"what do you have?", "pizza", "mains", "!salmon"},
		[]string{"what's on the menu?", "pizza", "mains"},
		[]string{"how much is a soda?", "three dollars and fifty cents", "aranciata"},
		[]string{"does the burger come with fries?", "lists the fries separately"},
		[]string{"what's the difference between the margherita and the forager pizza?", "wood oven", "truffle cream"},
		[]string{"what is vegetarian?", "more"},
		[]string{"does the burger come with avocado?", "one dollar and seventy-five cents more"},
		[]string{"does the burger come with pickles?", "comes with pickles"},
		[]string{"is the tomato bisque vegan?", "contains milk"},
		[]string{"are the fries vegetarian?", "marks the fries as vegetarian"},
	)
}

func TestTheBranchAndTheOwnersFacts(t *testing.T) {
	const items = `"items": [{"sku": "TEA", "name": "tea", "base_price": 2}]`
	b := branch.Branch{
		Address: "5 Mill Road", WaitMinutes: 25, Specials: []string{"Leek soup."}, Promotions: []string{"Two teas for one."},
		Hours: branch.Hours{{Day: time.Friday, Open: 9 * 60, Close: 17 * 60}, {Day: time.Saturday, Open: 18 * 60, Close: 25 * 60}},
	}
	plain := newCounter(parse(t, `{`+items+`, "facts": [{"topic": "happy hour", "text": "From three."}]}`))
	plain.Branch.Branch = b
	plain.expect(t,
		[]string{"what time do you close?", "until five in the evening"},
		[]string{"what time do you open?", "from nine in the morning"},
		[]string{"are you open tomorrow?", "On Saturday", "to one in the morning", "!Friday"},
		[]string{"are you open on Sundays?", "closed on Sunday"},
		[]string{"are you open on Easter?", "don't know"},
		[]string{"are you open on new year's day?", "don't know"},
		[]string{"when is happy hour?", "From three."},
		[]string{"where are you?", "5 Mill Road"},
		[]string{"how long is the wait?", "twenty-five minutes"},
		[]string{"do you deliver to Oakland?", "only take orders for pickup"},
		[]string{"any specials?", "Leek soup.", "Two teas for one."},
		[]string{"do you take credit cards?", "don't know which kinds"},
	)
	owned := newCounter(parse(t, `{`+items+`, "facts": [{"topic": "Opening hours", "text": "Dawn to dusk."},
		{"topic": "Where are you located?", "text": "By the weir."}, {"topic": "wait time", "text": "Never long."},
		{"topic": "Do you deliver?", "text": "By bicycle."}, {"topic": "payment_methods", "text": "Coins only."}]}`))
	owned.Branch.Branch = b
	owned.expect(t,
		[]string{"what time do you close?", "Dawn to dusk.", "!five"},
		[]string{"what's your address?", "By the weir.", "!Mill"},
		[]string{"how long is the wait?", "Never long."},
		[]string{"do you do delivery?", "By bicycle.", "!pickup"},
		[]string{"do you take Visa?", "Coins only."},
	)
	owned.Placed = &order.Outcome{Number: 7, ReadyAt: owned.Now.Add(4 * time.Minute)}
	owned.expect(t, []string{"how long will it be?", "four minutes"})
	if got := owned.desk.Answer(t.Context(), answer.Question{Inquiry: order.Inquiry{Topic: order.TopicNumber}, Placed: owned.Placed}); !strings.Contains(got[0], "seven") {
		t.Errorf("the order's number: %q", got)
	}
	owned.Placed.Status = order.OutcomePending
	owned.expect(t, []string{"how long will it be?", "approval", "!minutes"})
}

// Whatever the words and the topic, the desk says something, and never says the caller's words back.
func FuzzAnswer(f *testing.F) {
	for topic, words := range []string{"", "how much is extra cheese on a large margherita", "which sides are nut free", "no bacon in it", "open sunday", "cheapest size", "is it vegan"} {
		f.Add(words, uint8(topic), uint8(topic))
		f.Add(words, uint8(topic+140), uint8(topic))
	}
	m := answertest.Menu(f)
	desk := newCounter(m).desk
	topics := []order.Topic{
		order.TopicOther, order.TopicPrice, order.TopicList, order.TopicDiet, order.TopicHours, order.TopicHave, order.TopicDescribe,
		order.TopicAddress, order.TopicWait, order.TopicDelivery, order.TopicSpecials, order.TopicPayment, order.TopicNumber, order.TopicAgent,
	}
	f.Fuzz(func(t *testing.T, words string, topic, item uint8) {
		for _, words := range []string{words, words + " zxqv"} {
			q := answer.Question{Words: words, Inquiry: order.Inquiry{Topic: topics[int(topic)%len(topics)]}}
			if topic >= 128 {
				q.Allergies = []order.Allergy{{Words: order.Private{Text: words}}}
			}
			if int(item) < len(m.Items) {
				q.SKUs, q.Cart = []string{m.Items[item].SKU, "NONE"}, order.Cart{{ID: 1, Line: order.Line{SKU: m.Items[item].SKU, Quantity: 1}}}
			} else if item%2 == 0 {
				q.Allergens, q.Tags, q.Category, q.Groups, q.Options = []string{"zxqv"}, []string{"zxqv"}, "zxqv", []string{"zxqv"}, []string{"zxqv"}
			}
			said := strings.Join(desk.Answer(t.Context(), q), " ")
			if said == "" || strings.Contains(said, "zxqv") || strings.Contains(said, "safe") {
				t.Errorf("%+v: %q", q, said)
			}
		}
	})
}
