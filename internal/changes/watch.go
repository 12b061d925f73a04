package changes

import (
	"context"
	"log/slog"
	"time"
)

// WarnAt is how much log a slot may hold before the server warns of it.
const WarnAt = 256 << 20

// Watch checks the slots every minute until ctx ends, so that one whose reader
// has gone cannot fill the disk unseen. It gives held the most that any holds.
func Watch(ctx context.Context, db Database, warnAt int64, log *slog.Logger, held func(bytes int64)) {
	for ticks := time.Tick(time.Minute); ; {
		if slots, err := Slots(ctx, db); err == nil { // a lost database is reported elsewhere
			var most int64
			for _, slot := range slots {
				most = max(most, slot.Held)
				if slot.Held >= warnAt || slot.Lost {
					log.Warn("a replication slot is not being read: read it, or remove it with `voiced events --drop --slot NAME`",
						"slot", slot.Name, "held_bytes", slot.Held, "lost", slot.Lost)
				}
			}
			held(most)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}
