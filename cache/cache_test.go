package cache

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

var (
	must  = storetest.Must
	quiet = slog.New(slog.DiscardHandler)
)

// source is a real store that counts its reads, and can miss notices.
type source struct {
	*store.Store
	deaf      bool
	reads     atomic.Int32
	afterRead atomic.Pointer[func()]
}

func (s *source) StampedSnapshot(ctx context.Context, id string) (branch.Snapshot, int64, map[string]time.Time, error) {
	s.reads.Add(1)
	snapshot, stamp, until, err := s.Store.StampedSnapshot(ctx, id)
	if f := s.afterRead.Swap(nil); f != nil {
		(*f)()
	}
	return snapshot, stamp, until, err
}

func (s *source) WatchBranches(changed func(string)) func() {
	if s.deaf {
		return func() {}
	}
	return s.Store.WatchBranches(changed)
}

type node struct {
	*Cache
	t  testing.TB
	db *source
}

func newNode(t testing.TB, url string, db *source) node {
	c, err := New(url, db, quiet)
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return node{c, t, db}
}

func seeded(t testing.TB) *store.Store { return storetest.Seeded(t, storetest.Database(t)) }

func client(t testing.TB, url string) *redis.Client {
	options, err := redis.ParseURL(url)
	must(t, err)
	c := redis.NewClient(options)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came true that %s", what)
		}
	}
}

func (n node) soldOut() []string {
	n.t.Helper()
	snapshot, err := n.Snapshot(n.t.Context(), "main")
	must(n.t, err)
	return snapshot.SoldOut
}

func (n node) sellOut(entry string) {
	n.t.Helper()
	must(n.t, n.db.SetStock(n.t.Context(), "main", store.Stock{Entry: entry}))
}

// wantCurrent checks every snapshot against the database, until one comes from Redis.
func (n node) wantCurrent() {
	n.t.Helper()
	want, err := n.db.Snapshot(n.t.Context(), "main")
	must(n.t, err)
	eventually(n.t, "a snapshot came from Redis", func() bool {
		before := n.db.reads.Load()
		got, err := n.Snapshot(n.t.Context(), "main")
		if err != nil || !reflect.DeepEqual(got, want) {
			n.t.Fatalf("got %+v, %v, want %+v", got, err, want)
		}
		return n.db.reads.Load() == before
	})
}

func TestAChangeReachesEveryNode(t *testing.T) {
	db, url := storetest.Database(t), testenv.Redis(t)
	a, b := newNode(t, url, &source{Store: storetest.Seeded(t, db)}), newNode(t, url, &source{Store: storetest.Open(t, db)})
	a.wantCurrent()
	b.wantCurrent()
	a.sellOut("PIE")
	eventually(t, "Redis has the change before anyone asks", func() bool { return len(b.redis.get(t.Context(), "main").Snapshot.SoldOut) == 1 })
	b.wantCurrent()

	if _, err := a.Snapshot(t.Context(), "none"); !errors.Is(err, branch.ErrUnknown) {
		t.Errorf("got %v", err)
	}
}

func TestAMissedChangeShowsAtTheNextRefresh(t *testing.T) {
	db := &source{Store: seeded(t), deaf: true}
	r, err := newRemote(testenv.Redis(t), "test", quiet)
	must(t, err)
	n := node{start(r, db, quiet, 50*time.Millisecond), t, db}
	defer n.Close()
	n.wantCurrent()
	n.sellOut("PIE")
	eventually(t, "Redis has the change", func() bool { return len(r.get(t.Context(), "main").Snapshot.SoldOut) == 1 })
}

func TestASlowReadDoesNotOverwriteANewerOne(t *testing.T) {
	s, url := seeded(t), testenv.Redis(t)
	slow, quick := newNode(t, url, &source{Store: s, deaf: true}), newNode(t, url, &source{Store: s, deaf: true})
	overtake := func() {
		quick.sellOut("PIE")
		must(t, quick.Changed(t.Context(), "main"))
		quick.wantCurrent()
	}
	slow.db.afterRead.Store(&overtake)
	if got := slow.soldOut(); got != nil {
		t.Fatalf("the slow read saw %q", got)
	}
	if got := client(t, url).Get(t.Context(), quick.redis.key("main")).Val(); !strings.Contains(got, "PIE") {
		t.Errorf("Redis has %s", got)
	}
	slow.wantCurrent()
}

func TestAReadThatANoticeOvertookIsNotTrusted(t *testing.T) {
	n := newNode(t, testenv.Redis(t), &source{Store: seeded(t), deaf: true})
	overtake := func() {
		n.sellOut("PIE")
		n.distrust("main")
	}
	n.db.afterRead.Store(&overtake)
	n.soldOut()
	n.wantCurrent()
}

func TestSoldOutLapsesInTheCachedCopy(t *testing.T) {
	n := newNode(t, testenv.Redis(t), &source{Store: seeded(t)})
	back := time.Now().Add(time.Hour).Truncate(time.Second)
	must(t, n.db.SetStock(t.Context(), "main", store.Stock{Entry: "PIE", Until: back}))
	n.sellOut("PIZZA")
	n.wantCurrent()
	var held document
	eventually(t, "Redis has a copy", func() bool { held = n.redis.get(t.Context(), "main"); return held.Stamp != 0 })
	before, after := held.at(back.Add(-time.Second)).SoldOut, held.at(back).SoldOut
	if !slices.Equal(before, []string{"PIE", "PIZZA"}) || !slices.Equal(after, []string{"PIZZA"}) {
		t.Errorf("sold out before: %q, after: %q", before, after)
	}
}

func TestInstallationsShareARedis(t *testing.T) {
	url := testenv.Redis(t)
	a, b := newNode(t, url, &source{Store: seeded(t)}), newNode(t, url, &source{Store: seeded(t)})
	a.sellOut("PIE")
	a.wantCurrent()
	b.wantCurrent()
	if keys := client(t, url).Keys(t.Context(), "*:main").Val(); len(keys) != 2 {
		t.Errorf("Redis has %q", keys)
	}
}

func BenchmarkSnapshot(b *testing.B) {
	n := newNode(b, testenv.Redis(b), &source{Store: seeded(b)})
	main := branch.Branch{ID: "main", Name: "Main Street", Address: "1 Main Street", Specials: []string{"Tomato soup with a cheese toastie"}}
	for day := range time.Weekday(7) {
		main.Hours = append(main.Hours, branch.Span{Day: day, Open: 660, Close: 1320})
	}
	must(b, n.db.SaveBranch(b.Context(), main))
	n.sellOut("PIE")
	n.sellOut("top/olives")
	n.wantCurrent()
	measure := func(name string, read func(context.Context, string) (branch.Snapshot, error)) {
		b.Run(name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				_, err := read(b.Context(), "main")
				times = append(times, time.Since(began))
				must(b, err)
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		})
	}
	measure("Redis", n.Snapshot)
	measure("PostgreSQL", n.db.Snapshot)
}
