package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"voiced/internal/auth"
)

// writeTimeout lets go of a screen that has stopped reading.
const writeTimeout = 10 * time.Second

// Live is a part of a page that the server keeps current. It is read and
// rendered once for all of a branch's screens, so it cannot depend on who looks.
type Live struct {
	// Name is that of its template too, which is given what Read returns.
	Name string
	Role auth.Role
	// Watch signals a change. The view is also read every 5 s.
	Watch func(branchID string) (changed <-chan struct{}, stop func())
	Read  func(ctx context.Context, branchID string) (any, error)
}

type view struct {
	Live
	area *Area
}

type alert struct {
	view   string
	assets []string
}

// Live adds a view, which a page shows with <div data-live="NAME">.
func (a *Area) Live(l Live) {
	if a.views[l.Name] != nil || !l.Role.Includes(auth.Kitchen) {
		panic(fmt.Sprintf("the live view %q is there already, or has no role", l.Name))
	}
	a.views[l.Name] = &view{l, a}
	a.routes = append(a.routes, Route{Method: http.MethodGet, Path: "/live/" + l.Name, Role: l.Role, Stream: true, Area: a.name})
}

// Alert adds the view that is shown, with its assets, under the bar of every page.
func (a *Area) Alert(l Live, assets ...string) {
	a.Live(l)
	a.alert = &alert{l.Name, assets}
}

// html renders a view as a JSON string, in which no line break can end an event.
func (v *view) html(ctx context.Context, branchID string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	data, err := v.Read(ctx, branchID)
	if err != nil {
		return "", err
	}
	var html, quoted strings.Builder
	if err := v.area.templates.ExecuteTemplate(&html, v.Name, data); err != nil {
		return "", err
	}
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(html.String())
	return strings.TrimSpace(quoted.String()), err
}

// stream sends each of a page's views whole, when it opens and after each change, and the time alone in between.
func (s *Site) stream(w http.ResponseWriter, r *Request) error {
	var views []*view
	for _, name := range slices.Compact(slices.Sorted(strings.SplitSeq(r.Param("views"), ","))) {
		v := s.views[name]
		if v == nil {
			return Fail(http.StatusNotFound, "there is no such view")
		}
		if err := permit(r, Route{Method: http.MethodGet, Role: v.Role, Area: v.area.name}); err != nil {
			return err
		}
		views = append(views, v)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // for nginx
	if r.Method == http.MethodHead {
		return nil
	}
	news := make(chan struct{}, 1)
	var feeds []*feed
	for _, v := range views {
		f, leave := s.feeds.follow(v, r.Branch.ID, news)
		defer leave()
		feeds = append(feeds, f)
	}
	control, sent := http.NewResponseController(w), map[*feed]string{}
	for {
		select {
		case <-r.Context().Done():
			return nil
		case <-news:
		}
		_ = control.SetWriteDeadline(time.Now().Add(writeTimeout)) // A writer with no deadlines still works.
		writeEvents(w, feeds, sent)
		if control.Flush() != nil {
			return nil
		}
	}
}

func writeEvents(w http.ResponseWriter, feeds []*feed, sent map[*feed]string) {
	now, stale, quiet := time.Now().UnixMilli(), false, true
	for _, f := range feeds {
		switch html := f.last.Load(); {
		case html == nil:
		case *html == "":
			stale = true
		case *html != sent[f]:
			sent[f], quiet = *html, false
			fmt.Fprintf(w, "data: {\"now\":%d,\"view\":%q,\"html\":%s}\n\n", now, f.view.Name, *html)
		}
	}
	if stale {
		fmt.Fprint(w, "event: stale\ndata: {}\n\n")
	} else if quiet {
		fmt.Fprintf(w, "data: {\"now\":%d}\n\n", now)
	}
}
