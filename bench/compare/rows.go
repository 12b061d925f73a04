package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"voiced/internal/load"
)

// row is a server, and the load that it is put under.
type row struct {
	name, title string
	calls       int
	duration    time.Duration
	start       func(*trial, context.Context) error
}

var rows = []row{
	{name: "voiced", title: "voiced", calls: 300, start: (*trial).voiced},
	{name: "relay", title: "a bare Go relay", calls: 300, start: (*trial).relay},
	{name: "pipecat-tuned", title: "Pipecat, tuned", calls: 8, start: (*trial).pipecatTuned},
	{name: "pipecat", title: "Pipecat, defaults", calls: 4, start: (*trial).pipecatDefault},
	{name: "branches", title: "voiced, 10 branches", calls: 300, start: (*trial).manyBranches},
	{name: "menu", title: "voiced, 10 times the menu", calls: 300, start: (*trial).bigMenu},
	{name: "orders", title: "voiced, 100,000 stored orders", calls: 300, start: (*trial).storedOrders},
	{name: "overload", title: "voiced, twice its limit", calls: 600, start: (*trial).overload},
	{name: "soak", title: "voiced, soak", calls: 300, duration: 30 * time.Minute, start: (*trial).voiced},
	{name: "local", title: "voiced, all local", calls: 1, start: (*trial).allLocal},
}

func rowNames() string {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	return strings.Join(names, ", ")
}

func (b *bench) chosen() (chosen []row, err error) {
	if len(b.Rows) == 0 {
		b.Rows = strings.Split(rowNames(), ", ")[:4]
	}
	for _, arg := range b.Rows {
		name, calls, given := strings.Cut(arg, "=")
		at := slices.IndexFunc(rows, func(r row) bool { return r.name == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no row %q; there are %s", name, rowNames())
		}
		r := rows[at]
		r.calls, r.duration = cmp.Or(b.Calls, r.calls), cmp.Or(b.Duration, r.duration, time.Minute)
		if given {
			r.calls, err = strconv.Atoi(calls)
		}
		if err != nil || r.calls < 1 || r.calls > load.MaxCalls {
			return nil, fmt.Errorf("%s: the number of calls must be from 1 to %d", arg, load.MaxCalls)
		}
		chosen = append(chosen, r)
	}
	return chosen, nil
}
