package board_test

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"

	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store"
)

// Each figure runs from the start of the placing transaction until the last
// screen has read a board of 20 other tickets and the new one. The screens
// share the server's cores, and do not draw.
func BenchmarkCommitToScreen(b *testing.B) {
	for _, screens := range []int{1, 200} {
		b.Run(fmt.Sprintf("screens=%d", screens), func(b *testing.B) {
			s := webtest.New(b, board.Mount)
			for range 20 {
				s.Place("Ana", webtest.Burgers, webtest.Fries)
			}
			seen := make(chan struct{}, screens)
			for range screens {
				lines := bufio.NewScanner(s.Request("GET", "/live/columns?branch=quay", "").Body)
				lines.Buffer(nil, 1<<20)
				lines.Scan()
				go func() {
					for n := 0; lines.Scan(); {
						if bytes.Contains(lines.Bytes(), fmt.Appendf(nil, "Guest %d<", n)) {
							n++
							seen <- struct{}{}
						}
					}
				}()
			}
			var took []time.Duration
			for b.Loop() {
				draft := s.Draft(fmt.Sprint("Guest ", len(took)))
				start := time.Now()
				s.Revise(draft, webtest.Burgers)
				for range screens {
					<-seen
				}
				took = append(took, time.Since(start))
				if err := s.Kitchen.Advance(b.Context(), "quay", draft.OrderID, 1, store.StatusDone, "cook"); err != nil {
					b.Fatal(err)
				}
			}
			slices.Sort(took)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
		})
	}
}
