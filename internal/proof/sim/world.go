// Package sim runs an evening at a diner from one seed: guests, staff,
// receivers and faults around the production code for dialog, call-backs,
// placing and delivery. It makes up the time, the phone line and the job queue.
// Transactions run one at a time, in memory or in PostgreSQL.
package sim

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dialog"
	"voiced/internal/orderbook"
	"voiced/internal/proof/audit"
	"voiced/internal/proof/diner"
	"voiced/internal/replay"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

// Database is the part of the store that an evening uses.
type Database interface {
	orderbook.Book
	SaveBranchAndMenu(ctx context.Context, b branch.Branch, m *menu.Menu) error
	Snapshot(ctx context.Context, branchID string) (branch.Snapshot, error)
	AddReceiver(ctx context.Context, r store.Receiver, actor string) error
	SetStock(ctx context.Context, branchID string, stock store.Stock) error
	ClearStock(ctx context.Context, branchID, entry string) error
	Tasks(ctx context.Context, branchID string) ([]store.Task, error)
	Records(ctx context.Context, callID string) ([]order.Record, error)
	Past(ctx context.Context, branchID, number string, since time.Time) (store.Past, error)

	BeginCall(ctx context.Context, c store.Call) (orderbook.Log, error)
	TakeOver(ctx context.Context, callID string) (orderbook.Log, error)
	Books(ctx context.Context, branchID string) (audit.Books, error)
}

// Result is how an evening went.
type Result struct {
	Findings []audit.Finding
	Evidence audit.Evidence
	// Counts says how often each fault and each outcome came up.
	Counts map[string]int
	// Outpaced is true if a real timeout ran out, so that the seed may go another way next time.
	Outpaced bool
}

const (
	guests  = 6
	manager = "maria"
	// The total over which an order needs approval is one of these.
	lowLimit, highLimit = 3000, 4000
)

var agents = sync.OnceValue(func() []*dialog.Agent {
	return []*dialog.Agent{dialog.NewAgent(diner.Menu(0)), dialog.NewAgent(diner.Menu(1))}
})

var quiet = slog.New(slog.DiscardHandler)

type world struct {
	clock
	ctx   context.Context
	db    Database
	rand  *rand.Rand
	nodes [2]node

	// rate is how likely faults are, until the evening turns calm.
	rate      float64
	calm      bool
	downUntil time.Time
	outpaced  bool

	branch    branch.Branch
	later     bool
	prices    int
	receivers []*receiver
	// jobs has the job that each timer belongs to, and holders the node that each live call is on.
	jobs    map[store.Timer]int
	holders map[string]*stream
	calls   []string
	serial  int
	calling int

	evidence audit.Evidence
	counts   map[string]int
}

// Run plays a seed's evening at a branch of its own in db, and audits it.
func Run(ctx context.Context, db Database, seed uint64) Result {
	w := &world{
		clock: clock{now: time.Date(2025, 3, 6, 12, 0, 0, 0, time.UTC)}, ctx: ctx, db: db, rand: rand.New(rand.NewPCG(seed, 0)),
		branch: branch.Branch{ID: fmt.Sprint("seed-", seed), Name: "Diner", Approval: branch.Approval{Over: highLimit, Managers: []string{manager}, Minutes: 2}},
		jobs:   map[store.Timer]int{}, holders: map[string]*stream{}, counts: map[string]int{}, calling: guests, later: seed >= LaterSeeds,
		evidence: audit.Evidence{Calls: map[string][]audit.Moment{}, Prices: diner.Prices, Over: highLimit, Lead: wait, Supplied: map[string]int{}},
	}
	w.rate = []float64{0, 0.005, 0.015, 0.03, 0.05}[w.rand.IntN(5)]
	w.open()
	for n := range guests {
		w.spawn(nil, w.between(0, 90*time.Second), func() { w.guest(n) }, nil)
	}
	w.spawn(nil, 0, w.staff, nil)
	findings := w.settle()
	if len(findings) == 0 { // With no more faults, staff can bring every order to its receivers.
		w.spawn(nil, 0, w.closeUp, nil)
		findings = w.settle()
		for _, t := range w.evidence.Tasks {
			if t.Kind == string(store.TaskApproval) || t.Receiver != "" {
				findings = append(findings, audit.Finding{Rule: "stuck", Detail: fmt.Sprintf("staff could not close %+v", t)})
			}
		}
	}
	checker := replay.New(db)
	for _, id := range w.calls {
		if _, err := checker.Check(ctx, get(db.Records(ctx, id))); err != nil {
			findings = append(findings, audit.Finding{Rule: "replay", Detail: err.Error()})
		}
	}
	w.counts["orders"] = len(w.evidence.Orders)
	return Result{findings, w.evidence, w.counts, w.outpaced}
}

func (w *world) settle() []audit.Finding {
	if !w.run(6 * time.Hour) {
		return []audit.Finding{{Rule: "stuck", Detail: "there is still work after six hours"}}
	}
	w.evidence.Books, w.evidence.Receivers = get(w.db.Books(w.ctx, w.branch.ID)), map[string][]audit.Taken{}
	for _, r := range w.receivers {
		w.evidence.Receivers[r.Name] = r.till.Taken()
	}
	return audit.Check(w.evidence)
}

func (w *world) count(name string) { w.counts[name]++ }

func (w *world) newID(kind string) string {
	w.serial++
	return fmt.Sprintf("%s-%s-%d", w.branch.ID, kind, w.serial)
}

// anyNode is the load balancer, which passes over a node that is frozen.
func (w *world) anyNode() *node {
	i := w.rand.IntN(len(w.nodes))
	if w.nodes[i].pausedUntil.After(w.now) {
		i = 1 - i
	}
	return &w.nodes[i]
}

// must is for the simulation's own use of the database, which meets no faults.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func get[T any](value T, err error) T {
	must(err)
	return value
}
