package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"
)

// BranchEvent is one change at a branch. IDs count from 1 in the order of the
// branch's commits, with no gaps. The last 100,000 are kept.
type BranchEvent struct {
	ID   int64
	At   time.Time
	Type string
	Data json.RawMessage
}

// BranchEvents returns up to MaxPage of the events that follow an id.
func (s *Store) BranchEvents(ctx context.Context, branchID string, after int64) ([]BranchEvent, error) {
	rows, _ := s.pool.Query(ctx, `SELECT id, at, type, data FROM branch_events WHERE branch_id = $1 AND id > $2 ORDER BY id LIMIT $3`,
		cleanText(branchID), after, MaxPage) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[BranchEvent])
}

// BranchEventSpan returns the least and the greatest id that events can be read after.
func (s *Store) BranchEventSpan(ctx context.Context, branchID string) (least, greatest int64, err error) {
	err = s.pool.QueryRow(ctx, `SELECT coalesce(min(id) - 1, 0), coalesce(max(id), 0) FROM branch_events WHERE branch_id = $1`,
		cleanText(branchID)).Scan(&least, &greatest)
	return least, greatest, err
}

// WatchBranchEvents is WatchOrders for a branch's events.
func (s *Store) WatchBranchEvents(branchID string) (changed <-chan struct{}, stop func()) {
	return s.watchBranch(eventsChannel, branchID)
}
