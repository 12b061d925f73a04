package cache

import (
	"slices"
	"testing"
	"time"

	"voiced/internal/testenv"
)

func TestALeaseNeedsAMajority(t *testing.T) {
	first, second, ctx := testenv.OwnRedis(t), testenv.OwnRedis(t), t.Context()
	third := testenv.Redis(t)
	l, err := NewLeases([]string{first.URL(), second.URL(), third}, "test")
	must(t, err)
	defer l.Close()
	seize := func(holder string) {
		t.Helper()
		eventually(t, holder+" has the lease", func() bool { return l.Seize(ctx, "call", holder, time.Hour) && l.Holder(ctx, "call") == holder })
	}

	seize("a")
	seize("b")
	if l.Release(ctx, "call", "a"); l.Extend(ctx, "call", "a", time.Hour) {
		t.Error("a lease that was seized was extended")
	}
	must(t, first.Kill())
	eventually(t, "two of three extend it", func() bool { return l.Extend(ctx, "call", "b", time.Hour) })
	eventually(t, "two of three extend it among others", func() bool {
		lost := l.ExtendAll(ctx, map[string]string{"a": "call", "b": "call", "z": "other"}, 2*time.Hour)
		slices.Sort(lost)
		return slices.Equal(lost, []string{"a", "z"}) && client(t, third).TTL(ctx, l.prefix+"call").Val() > time.Hour
	})
	eventually(t, "it is released", func() bool { l.Release(ctx, "call", "b"); return l.Holder(ctx, "call") == "" })

	seize("c")
	must(t, client(t, third).FlushAll(ctx).Err())
	if l.Extend(ctx, "call", "c", time.Hour) || l.Holder(ctx, "call") != "" || l.ExtendAll(ctx, map[string]string{"c": "call"}, time.Hour) == nil {
		t.Error("one of three kept the lease")
	}
	must(t, second.Kill())
	if l.Seize(ctx, "call", "d", time.Hour) {
		t.Error("one of three gave the lease")
	}
}

func TestWithNoServersNoLeaseIsHeld(t *testing.T) {
	l, err := NewLeases(nil, "test")
	must(t, err)
	ctx := t.Context()
	if l.Seize(ctx, "call", "a", time.Hour) || l.Extend(ctx, "call", "a", time.Hour) || l.Holder(ctx, "call") != "" {
		t.Error("a lease was held")
	}
	l.Release(ctx, "call", "a")
}
