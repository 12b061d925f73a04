package understand_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/understand"
	"voiced/order"
)

// BenchmarkParse reports the p99 of ordinary turns on a long menu, with a short one as the baseline.
func BenchmarkParse(b *testing.B) {
	turns := []string{
		"can I get two large szechuan beef lo mein with no onions and a szechuan duck noodle soup",
		"um, one sechwan chicken fried rise, extra egg, and three szechuan pork dumplings please",
		"the chicken one", "a beef chow fun with chicken", "make that a small", "swap the soup for a lamb hot pot",
		"a plate of spaghetti and a chicken sandwich", "how much is the tofu fried rice?", "yes that's right", "no, that's all",
	}
	c := understand.Context{
		Cart:  order.Cart{{ID: 1, Line: order.Line{SKU: "S3", Quantity: 1}}, {ID: 2, Line: order.Line{SKU: "S10", Quantity: 2}}},
		Focus: []order.LineID{2}, Asked: order.Question{Kind: order.AskMore},
	}
	for _, items := range []int{50, 2000} {
		p := understand.New(longMenu(b, items))
		b.Run(fmt.Sprint("items=", items), func(b *testing.B) {
			var took []time.Duration
			for i := 0; b.Loop(); i++ {
				start := time.Now()
				p.Parse(turns[i%len(turns)], c)
				took = append(took, time.Since(start))
			}
			slices.Sort(took)
			b.ReportMetric(float64(took[len(took)*99/100].Microseconds())/1000, "p99-ms")
		})
	}
}

// BenchmarkParseByLength shows how the time grows with the words.
func BenchmarkParseByLength(b *testing.B) {
	p := understand.New(longMenu(b, 2000))
	for _, n := range []int{1, 5, 20} {
		words := strings.Repeat("two large hunan beef lo mein with no onions and ", n-1) + "two large hunan beef lo mein with no onions please"
		b.Run(fmt.Sprint("words=", 10*n), func(b *testing.B) {
			for b.Loop() {
				p.Parse(words, understand.Context{})
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	m := longMenu(b, 2000)
	for b.Loop() {
		understand.New(m)
	}
}
