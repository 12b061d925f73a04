package callpage

import (
	"context"
	"log/slog"
	"testing"

	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/signin"
	"voiced/internal/dashboard/web"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store/storetest"
	"voiced/telephony"
	"voiced/telephony/browser"
)

// site has a browser line whose calls the test answers.
type site struct {
	*webtest.Site
	t     *testing.T
	calls chan call
}

type call struct {
	telephony.Line
	hangUp func()
}

func newSite(t *testing.T) *site {
	s := newEmptySite(t, storetest.Database(t))
	s.AddBranch("quay", "Quay Grill", s.Menu)
	return s
}

func newEmptySite(t *testing.T, database string) *site {
	calls := make(chan call, 1)
	line := webtest.Must(browser.New(browser.Config{
		Logger: slog.New(slog.DiscardHandler),
		Handler: func(ctx context.Context, line telephony.Line) {
			ctx, hangUp := context.WithCancel(ctx)
			calls <- call{line, hangUp}
			<-ctx.Done()
		},
	}))
	return &site{webtest.Empty(t, database, signin.Mount, board.Mount, func(s *web.Site) { Mount(s, line) }), t, calls}
}
