package cluster

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"voiced/internal/devstack"
	"voiced/internal/proof/audit"
	"voiced/internal/proof/diner"
	"voiced/internal/store"
	"voiced/internal/testenv"
)

var (
	orders = flag.Int("orders", 0, "how many orders the fault run takes; with 0 it is skipped")
	lines  = flag.Int("lines", 24, "how many calls it makes at once")
)

const (
	kills = 24
	// longest bounds the calling, however slow the machine.
	longest      = 8 * time.Minute
	resumeWithin = 2 * time.Second
)

// run is the fault run.
type run struct {
	*shop
	servers  []*node
	postgres *devstack.Postgres
	redis    *devstack.Redis

	guests, placed, calls atomic.Int32
	// These need the shop's lock.
	killedAt []span
	cuts     []cut
}

type span struct{ from, to time.Time }

// cut is a stream that broke.
type cut struct {
	at time.Time
	// took runs from the break, at which the carrier retries, to the end of the reply. It is zero if there was none.
	took     time.Duration
	withCart bool
}

func TestFaultRun(t *testing.T) {
	if *orders == 0 {
		t.Skip("it takes minutes: ask for it with -orders 1000")
	}
	r := &run{postgres: testenv.OwnPostgres(t), redis: testenv.OwnRedis(t)}
	c := newCluster(t, r.postgres.URL(), r.redis.URL())
	r.servers = []*node{c.startNode(c.database), c.startNode(c.database)}
	r.shop = c.newShop(t, "http://"+r.servers[0].address, "http://"+r.servers[1].address)
	r.addTill(store.Receiver{Deduplicates: true})
	r.addTill(store.Receiver{})
	r.evidence.Supplied["brownie"] = *orders / 4 // which runs out on the way
	must(t, c.store.SetStock(t.Context(), r.id, store.Stock{Entry: diner.Entries["brownie"], Left: *orders / 4}))

	began := time.Now()
	ctx, cancel := context.WithTimeout(t.Context(), longest)
	var callers sync.WaitGroup
	defer callers.Wait()
	defer cancel()
	for range *lines {
		callers.Go(func() {
			for n := int(r.guests.Add(1)); n <= *orders && ctx.Err() == nil; n = int(r.guests.Add(1)) {
				r.guest(ctx, n)
			}
		})
	}
	r.faults(ctx)
	callers.Wait()
	t.Logf("%d calls in %v", r.calls.Load(), time.Since(began).Round(time.Second))
	r.report()
}

// guest calls until they hear that their order is placed.
func (r *run) guest(ctx context.Context, n int) {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	food := []string{"a hamburger", "two hamburgers with bacon", "a hamburger and a brownie", "a lemonade and a brownie"}[random.IntN(4)]
	g := &diner.Guest{Name: "Ana", Meal: []string{food + " and that's all"}}
	from := fmt.Sprintf("+1202%07d", 5550000+n)
	for tries := 0; !g.Knows && tries < 20 && ctx.Err() == nil; tries++ {
		time.Sleep(time.Duration(min(tries, 2)) * time.Second)
		r.calls.Add(1)
		first := random.IntN(2)
		if c, err := r.dial(ctx, from, []string{r.nodes[first], r.nodes[1-first]}); err == nil {
			r.talk(ctx, c, g, strings.TrimSuffix(strings.Fields(food)[1], "s"))
		}
	}
	if g.Knows {
		r.placed.Add(1)
	}
}

func (r *run) talk(ctx context.Context, c call, g *diner.Guest, dish string) {
	defer c.HangUp()
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	g.Dial()
	hasCart, mended := false, 0
	for {
		heard, err := c.hear(ctx)
		breaks := c.Breaks()
		for _, b := range breaks[mended:] {
			resumed := cut{at: b.At, withCart: !hasCart || strings.Contains(heard, dish) || strings.Contains(heard, isPlaced)}
			if err == nil && heard != "" {
				resumed.took = time.Since(b.At)
			}
			r.noteCut(resumed)
		}
		if err != nil { // which a kill is to blame for, if it came just before
			r.noteCut(cut{at: c.BrokeAt()})
			return
		}
		mended, hasCart = len(breaks), hasCart || strings.Contains(heard, dish)
		if words := g.Answer(heard); heard == "" || g.Knows || words == "goodbye" {
			return
		} else if c.say(ctx, words) != nil {
			continue // to hear why
		}
	}
}

func (r *run) noteCut(c cut) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cuts = append(r.cuts, c)
}

// faults paces itself by the orders, so that it does as much on any machine.
func (r *run) faults(ctx context.Context) {
	eachLink := func(do func(*link)) func() {
		return func() {
			for _, t := range r.tills {
				do(t.link)
			}
		}
	}
	slow := func(l *link) {
		l.set(func(_, _ []byte) bool {
			time.Sleep(rand.N(3 * time.Second))
			return true
		})
	}
	besides := map[int]func(){
		2: r.flushRedis, 20: r.flushRedis,
		4: eachLink((*link).cut), 5: eachLink((*link).mend),
		7:  func() { must(r.t, r.redis.Kill()) },
		10: func() { must(r.t, r.redis.Start(ctx)) },
		12: func() { r.restartPostgres(ctx, r.postgres.Stop) },
		18: func() { r.restartPostgres(ctx, r.postgres.Kill) },
		14: eachLink(slow), 17: eachLink((*link).mend),
	}
	const rounds = kills + 2
	reached := func(round float64) {
		await(r.t, "more orders are placed", func() bool { return float64(r.placed.Load()) >= round*float64(*orders)/rounds || ctx.Err() != nil })
	}
	for round := 1; round <= kills; round++ {
		reached(float64(round))
		n, from := r.servers[round%2], time.Now()
		n.kill()
		r.killedAt = append(r.killedAt, span{from, time.Now().Add(time.Second)})
		n.start()
		if do := besides[round]; do != nil {
			reached(float64(round) + 0.5)
			do()
		}
	}
}

func (r *run) flushRedis() {
	options, err := redis.ParseURL(r.redis.URL())
	must(r.t, err)
	client := redis.NewClient(options)
	defer client.Close()
	must(r.t, client.FlushAll(r.t.Context()).Err())
}

func (r *run) restartPostgres(ctx context.Context, stop func() error) {
	must(r.t, stop())
	must(r.t, r.postgres.Start(ctx))
	r.sql.Reset()
}

func (r *run) report() {
	t := r.t
	findings := r.audit()
	t.Logf("callers heard of %d orders; the books have %d; %d brownies are left", audit.Promised(r.evidence), len(r.evidence.Orders), r.evidence.Left["brownie"])
	for name, till := range r.tills {
		waiting := slices.DeleteFunc(slices.Clone(r.evidence.Tasks), func(t audit.Task) bool { return t.Receiver != name })
		t.Logf("%s (deduplicates: %t) made %d tickets from %d requests, and %d were shown to a person", name, till.Deduplicates, len(till.Taken()), till.requests.Load(), len(waiting))
	}
	if len(findings) > 0 || audit.Promised(r.evidence) != *orders {
		t.Errorf("of %d orders %d were placed, and the auditor found %q", *orders, audit.Promised(r.evidence), findings)
	}

	// Staff look at the till, and send again what it does not have.
	for more := true; more; r.settle() {
		tasks, err := r.store.Tasks(t.Context(), r.id)
		must(t, err)
		more = len(tasks) == store.MaxOpen
		for _, task := range tasks {
			if till := r.tills[task.Receiver]; till != nil && !till.Has(task.DeliveryKey) {
				must(t, r.courier.Retry(t.Context(), r.id, task.ID, "cook"))
			} else {
				must(t, r.courier.Resolve(t.Context(), r.id, task.ID, "cook"))
			}
		}
	}
	findings = r.audit()
	for name, till := range r.tills {
		if len(findings) > 0 || len(till.Taken()) != len(r.evidence.Orders) {
			t.Errorf("after staff saw to the tasks, %s has %d tickets, and the auditor found %q", name, len(till.Taken()), findings)
		}
	}
	t.Log(r.voiced("replay", "--all"))
	if out := r.voiced("rebuild"); !strings.Contains(out, "Nothing") {
		t.Errorf("the current rows differ from the logs: %s", out)
	}

	r.reportResumes()
}

func (r *run) reportResumes() {
	t := r.t
	var took []time.Duration
	byKill, good := 0, 0
	for _, c := range r.cuts {
		kill := slices.IndexFunc(r.killedAt, func(k span) bool { return !c.at.Before(k.from) && c.at.Before(k.to) })
		if kill < 0 {
			continue
		} else if c.took == 0 || c.took > resumeWithin || !c.withCart {
			t.Logf("a miss at kill %d, %s: a reply after %v, cart %t", kill+1, c.at.Format(time.StampMilli), c.took.Round(time.Millisecond), c.withCart)
		}
		if byKill++; c.took > 0 && c.withCart {
			if took = append(took, c.took); c.took <= resumeWithin {
				good++
			}
		}
	}
	slices.Sort(took)
	if len(took) > 0 {
		t.Logf("%d kills cut %d calls: %d resumed with their cart, %d within %v (median %v, 95th percentile %v)", len(r.killedAt), byKill, len(took), good, resumeWithin,
			took[len(took)/2].Round(time.Millisecond), took[len(took)*95/100].Round(time.Millisecond))
	}
	if byKill == 0 || 100*good < 95*byKill {
		t.Errorf("%d of %d calls resumed in time, which is under 95%%", good, byKill)
	}
}
