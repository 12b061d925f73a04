package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
	"voiced/menu"
)

// Approved is what a manager said yes to, and under which version of the rules.
type Approved struct {
	Digest, Rules string
	Total         menu.Money
}

// Approved returns the last approval of an order's current revision, if it had one and was not then paid for.
func (t *Tx) Approved(ctx context.Context, o OrderState) (a Approved, found bool, err error) {
	var b branch.Branch
	err = t.tx.QueryRow(ctx, `
		SELECT r.digest, r.total, p.settings
		FROM order_events waited
		JOIN order_events e ON e.order_id = waited.order_id AND e.version = waited.version + 1 AND e.revision = waited.revision AND e.status = 'new'
		JOIN order_revisions r ON r.order_id = e.order_id AND r.revision = e.revision
		JOIN branch_policies p ON p.branch_id = e.branch_id AND p.version = e.policy_version
		WHERE waited.order_id = $1 AND waited.revision = $2 AND waited.status = 'pending' AND e.actor <> $3
		ORDER BY waited.version DESC LIMIT 1`, o.ID, o.Revision, ActorPayment).Scan(&a.Digest, &a.Total, &b)
	if errors.Is(err, pgx.ErrNoRows) {
		return a, false, nil
	}
	a.Rules = b.Approval.Version()
	return a, err == nil, err
}
