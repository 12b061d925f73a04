package dashboard

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/go-chi/chi/v5"

	"voiced/internal/store"
)

// writeTimeout lets go of a screen that has stopped reading.
const writeTimeout = 10 * time.Second

// stream sends a board whole, when it opens and after each change, and the time alone in between.
func (d *Dashboard) stream(w http.ResponseWriter, r *http.Request) {
	view, branchID := chi.URLParam(r, "view"), r.URL.Query().Get("branch")
	if !slices.Contains(views, view) {
		d.refuse(w, r, http.StatusNotFound, "there is no such view")
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), queryTimeout)
	_, err := d.store.Snapshot(ctx, branchID)
	cancel()
	if err != nil && !store.Transient(err) { // An outage is told in the stream.
		d.fail(w, r, err)
		return
	}
	frames, leave, err := d.feeds.follow(branchID)
	if err != nil {
		d.refuse(w, r, http.StatusServiceUnavailable, err.Error())
		return
	}
	defer leave()

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // for nginx
	control := http.NewResponseController(w)
	for sent := ""; r.Method != http.MethodHead; {
		select {
		case <-r.Context().Done():
			return
		case <-d.feeds.ctx.Done():
			return
		case f := <-frames:
			_ = control.SetWriteDeadline(time.Now().Add(writeTimeout)) // A writer with no deadlines still works.
			switch now := time.Now().UnixMilli(); {
			case f.html == nil:
				fmt.Fprint(w, "event: stale\ndata: {}\n\n")
			case f.html[view] == sent:
				fmt.Fprintf(w, "data: {\"now\":%d}\n\n", now)
			default:
				sent = f.html[view]
				fmt.Fprintf(w, "data: {\"now\":%d,\"html\":%s}\n\n", now, sent)
			}
			if control.Flush() != nil {
				return
			}
		}
	}
}
