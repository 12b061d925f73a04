package storetest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Fill is Load for a program that is no test. It leaves the indexes in place, which is slower.
func (b Bulk) Fill(ctx context.Context, url string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	rows := fmt.Sprintf(bulkCalls+";"+strings.Join(slices.Concat(bulkRows[:]...), ";"), b.Branch, b.Orders, b.Days)
	return execute(ctx, conn, []string{bulkSession, rows, "VACUUM ANALYZE", "CHECKPOINT"})
}
