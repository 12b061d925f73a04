package store

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// NumberData is what a branch keeps of a phone number apart from its calls.
type NumberData struct {
	Blocked, OptedOut bool
	// Messages are the texts to it, oldest first.
	Messages []string
}

// NumberData looks a number up in any of its spellings.
func (s *Store) NumberData(ctx context.Context, branchID string, spellings []string) (d NumberData, err error) {
	err = s.pool.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM blocked_numbers WHERE `+ofNumber+`), EXISTS (SELECT FROM sms_opt_outs WHERE `+ofNumber+`),
			ARRAY(SELECT body FROM sms WHERE `+ofNumber+` AND body IS NOT NULL ORDER BY queued_at)`, branchID, spellings).Scan(&d.Blocked, &d.OptedOut, &d.Messages)
	return d, err
}

const ofNumber = `branch_id = $1 AND number = ANY ($2)`

// EraseNumber erases NumberData, and so ends a block. Twilio keeps its own list of opt-outs.
func (s *Store) EraseNumber(ctx context.Context, branchID string, spellings []string) error {
	return s.changeBranch(ctx, branchID, func(t *Tx) error {
		var batch pgx.Batch
		batch.Queue(`UPDATE sms SET number = NULL, body = NULL WHERE body IS NOT NULL AND `+ofNumber, branchID, spellings)
		batch.Queue(`DELETE FROM sms_opt_outs WHERE `+ofNumber, branchID, spellings)
		batch.Queue(`DELETE FROM blocked_numbers WHERE `+ofNumber, branchID, spellings)
		return t.tx.SendBatch(ctx, &batch).Close()
	})
}
