package store

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/menu"
	"voiced/order"
)

// CallSummary is a call and its order, for a list.
type CallSummary struct {
	ID, Line  string
	StartedAt time.Time
	// EndedAt is nil until the call ends.
	EndedAt *time.Time
	Ending  order.Ending
	Handoff order.HandoffReason
	// Taken is true if a person took the call over.
	Taken bool
	// Name and Phone are empty once they have been erased.
	Name, Phone string
	// OrderID is the order that the call placed or went back to. With none, the rest is zero.
	OrderID string
	// Placed is true if this call placed it.
	Placed             bool
	Number             int
	Status             Status
	Total              menu.Money
	Currency           menu.Currency
	Charges            []order.Charge
	Delivery, Upcoming bool

	sortedAt time.Time
}

// CallFilter picks calls by how they went.
type CallFilter string

// The filters.
const (
	CallsOrdered   CallFilter = "ordered"
	CallsCancelled CallFilter = "cancelled"
	CallsNoOrder   CallFilter = "no_order"
	CallsWithStaff CallFilter = "staff"
)

// orderOfCall selects the order o of the call c.
const orderOfCall = `SELECT * FROM orders WHERE id = coalesce(
	(SELECT id FROM orders WHERE call_id = c.id LIMIT 1), (SELECT order_id FROM call_notes WHERE call_id = c.id))`

// callFilters are conditions on the call c. Scalar subqueries keep each an index look-up.
var callFilters = map[CallFilter]string{
	CallsOrdered:   `(SELECT status FROM (` + orderOfCall + `) o) <> 'cancelled'`,
	CallsCancelled: `(SELECT status FROM orders WHERE call_id = c.id LIMIT 1) = 'cancelled'`,
	CallsNoOrder:   `(SELECT status FROM (` + orderOfCall + `) o) IS NULL`,
	CallsWithStaff: `(c.handoff IS NOT NULL OR c.taken_at IS NOT NULL)`,
}

// CallQuery says which of a branch's calls to list. Any part but Limit may be zero.
type CallQuery struct {
	// Search is a ticket's number, the end of a phone number, or a name.
	Search string
	Filter CallFilter
	// From is included and Before is not.
	From, Before time.Time
	Cursor       string
	Limit        int
}

// Calls returns a page of a branch's calls, newest first, and the cursor of the next.
func (s *Store) Calls(ctx context.Context, branchID string, q CallQuery) (page []CallSummary, next string, err error) {
	if q.Limit < 1 || q.Limit > MaxPage {
		return nil, "", fmt.Errorf("a page of %d calls is outside 1 to %d", q.Limit, MaxPage)
	}
	before, beforeID := q.Before, ""
	if before.IsZero() {
		before = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	if q.Cursor != "" {
		micros, id, _ := strings.Cut(q.Cursor, "_")
		n, err := strconv.ParseInt(micros, 10, 64)
		if err != nil || n < 0 || n > before.UnixMicro() || id == "" || !storable(id) {
			return nil, "", ErrBadCursor
		}
		before, beforeID = time.UnixMicro(n), id
	}
	args := pgx.NamedArgs{"branch": cleanText(branchID), "from": q.From, "before": before, "before_id": beforeID, "limit": q.Limit + 1}
	sources, err := s.callSources(ctx, q, args)
	if err != nil || len(sources) == 0 {
		return nil, "", err
	}
	page, err = s.summaries(ctx, `SELECT DISTINCT * FROM ((`+strings.Join(sources, ") UNION ALL (")+`)) found ORDER BY 1 DESC, 2 DESC LIMIT @limit`, args)
	if len(page) > q.Limit {
		page = page[:q.Limit]
		next = fmt.Sprintf("%d_%s", page[q.Limit-1].sortedAt.UnixMicro(), page[q.Limit-1].ID)
	}
	return page, next, err
}

// callSources returns selections of a time and a call's id, each of which reads a page from one index.
func (s *Store) callSources(ctx context.Context, q CallQuery, args pgx.NamedArgs) ([]string, error) {
	filter := "true"
	if q.Filter != "" {
		if filter = callFilters[q.Filter]; filter == "" {
			return nil, fmt.Errorf("calls have no filter %.70q", q.Filter)
		}
	}
	switch {
	case strings.TrimSpace(q.Search) != "":
		return s.searchSources(ctx, q.Search, filter, args)
	case q.Filter == CallsCancelled:
		return []string{`SELECT placed_at, call_id FROM orders WHERE branch_id = @branch AND status = 'cancelled' AND ` + pageBy("placed_at", "call_id")}, nil
	}
	return []string{`SELECT started_at, id FROM calls c WHERE branch_id = @branch AND ` + filter + ` AND ` + pageBy("started_at", "id")}, nil
}

// pageBy ends a selection with the cursor, the order and the limit.
func pageBy(at, id string) string {
	return fmt.Sprintf(`%[1]s >= @from AND (%[1]s, %[2]s) < (@before, @before_id) ORDER BY %[1]s DESC, %[2]s DESC LIMIT @limit`, at, id)
}

// CallSummary returns one of a branch's calls, or ErrNoCall.
func (s *Store) CallSummary(ctx context.Context, branchID, callID string) (CallSummary, error) {
	found, err := s.summaries(ctx, `SELECT started_at, id FROM calls WHERE id = @id AND branch_id = @branch`,
		pgx.NamedArgs{"branch": cleanText(branchID), "id": cleanText(callID)})
	if err != nil {
		return CallSummary{}, err
	}
	if len(found) == 0 {
		return CallSummary{}, ErrNoCall
	}
	return found[0], nil
}

// summaries is planned afresh each time: a plan that suits a small branch can be ruinous for a large one.
func (s *Store) summaries(ctx context.Context, selection string, args pgx.NamedArgs) ([]CallSummary, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT page.at, c.id, c.line, c.started_at, c.ended_at, coalesce(c.ending, ''), coalesce(c.handoff, ''), c.taken_at IS NOT NULL,
			coalesce((SELECT text FROM private_texts WHERE ref = coalesce(nullif(CASE WHEN o.call_id = c.id THEN r.name_ref END, ''), n.name_ref)), ''),
			coalesce((SELECT text FROM private_texts WHERE ref = coalesce(nullif(CASE WHEN o.call_id = c.id THEN r.phone_ref END, ''), n.phone_ref)), ''),
			coalesce(o.id, ''), coalesce(o.call_id = c.id, false), coalesce(o.number, 0), coalesce(o.status, ''), coalesce(r.total, 0), coalesce(r.currency, ''),
			r.charges, coalesce(r.delivery, false), coalesce(o.upcoming AND o.status = 'new', false)
		FROM (`+selection+`) page (at, id)
			CROSS JOIN LATERAL (SELECT * FROM calls WHERE id = page.id OFFSET 0) c
			LEFT JOIN LATERAL (SELECT * FROM call_notes WHERE call_id = c.id OFFSET 0) n ON true
			LEFT JOIN LATERAL (`+orderOfCall+` OFFSET 0) o ON true
			LEFT JOIN LATERAL (SELECT * FROM order_revisions WHERE order_id = o.id AND revision = o.revision OFFSET 0) r ON true
		ORDER BY page.at DESC, page.id DESC`, pgx.QueryExecModeCacheDescribe, args) // the rows hold the error
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (c CallSummary, err error) {
		err = row.Scan(&c.sortedAt, &c.ID, &c.Line, &c.StartedAt, &c.EndedAt, &c.Ending, &c.Handoff, &c.Taken,
			&c.Name, &c.Phone, &c.OrderID, &c.Placed, &c.Number, &c.Status, &c.Total, &c.Currency, &c.Charges, &c.Delivery, &c.Upcoming)
		if c.StartedAt = c.StartedAt.UTC(); c.EndedAt != nil {
			c.EndedAt = new(c.EndedAt.UTC())
		}
		return c, err
	})
}

// OrderChange is one version of an order, and who made it.
type OrderChange struct {
	At       time.Time
	Actor    string
	Revision int
	Status   Status
	Upcoming bool
}

// OrderChanges returns the last MaxPage versions of a branch's order, oldest first.
func (s *Store) OrderChanges(ctx context.Context, branchID, orderID string) ([]OrderChange, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT at, actor, revision, status, upcoming FROM (
			SELECT * FROM order_events WHERE order_id = $2 AND branch_id = $1 ORDER BY version DESC LIMIT $3
		) e ORDER BY version`, cleanText(branchID), cleanText(orderID), MaxPage) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[OrderChange])
}
