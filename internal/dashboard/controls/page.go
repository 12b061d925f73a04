package controls

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

// panel is the live part of the page.
type panel struct {
	API, Special string
	// PausedUntil is empty unless there is a pause.
	PausedUntil              string
	Closed, ToStaff, Staffed bool
	Wait                     int
	Waits                    []int
	Limits                   []limit
}

type limit struct {
	entry
	Left  int
	Until string
}

// entry is something that can sell out. Group is an option's.
type entry struct{ Entry, Name, Group string }

type section struct {
	Name    string
	Options bool
	Entries []entry
}

type page struct {
	Panel    any
	Sections []section
	DayEnds  string
}

func (a area) sections(ctx context.Context, menuVersion string) (sections []section, err error) {
	if menuVersion == "" {
		return nil, nil
	}
	m, err := a.Store.Menu(ctx, menuVersion)
	if err != nil {
		return nil, err
	}
	for _, item := range m.Items {
		name := cmp.Or(item.Category, "other items")
		at := slices.IndexFunc(sections, func(s section) bool { return s.Name == name })
		if at < 0 {
			at, sections = len(sections), append(sections, section{Name: name})
		}
		sections[at].Entries = append(sections[at].Entries, entry{Entry: item.SKU, Name: item.Name})
	}
	for _, g := range m.Groups {
		s := section{Name: g.Name, Options: true}
		for _, o := range g.Options {
			s.Entries = append(s.Entries, entry{store.OptionEntry(o), o.Name, g.Name})
		}
		sections = append(sections, s)
	}
	return sections, nil
}

func (a area) page(r *web.Request) (any, error) {
	sections, err := a.sections(r.Context(), r.Branch.MenuVersion)
	if err != nil {
		return nil, err
	}
	p, err := a.panel(r.Context(), r.Branch.ID)
	return page{p, sections, fmt.Sprintf("%02d:00", dayEnds)}, err
}

func (a area) panel(ctx context.Context, branchID string) (any, error) {
	b, err := a.Store.Snapshot(ctx, branchID)
	if err != nil {
		return nil, err
	}
	now, wait := time.Now(), int(b.Wait().Minutes())
	p := panel{
		API: web.BranchPath(b.ID), Special: today(b.Branch, now), Closed: !b.OpenAt(now), ToStaff: b.Pause.ToStaff, Staffed: b.StaffNumber != "",
		Wait: wait, Waits: slices.Compact(slices.Sorted(slices.Values([]int{10, 15, 20, 25, 30, 45, 60, 90, wait}))),
	}
	if now.Before(b.Pause.Until) {
		p.PausedUntil = board.Clock(b.Branch, b.Pause.Until)
	}
	sections, err := a.sections(ctx, b.MenuVersion)
	if err != nil {
		return nil, err
	}
	stock, err := a.Store.Stock(ctx, branchID)
	limits := map[string]store.Stock{}
	for _, s := range stock {
		limits[s.Entry] = s
	}
	for _, s := range sections {
		for _, e := range s.Entries {
			if l, limited := limits[e.Entry]; limited && l.Until.IsZero() {
				p.Limits = append(p.Limits, limit{e, l.Left, ""})
			} else if limited {
				p.Limits = append(p.Limits, limit{e, l.Left, board.Clock(b.Branch, l.Until)})
			}
		}
	}
	return p, err
}
