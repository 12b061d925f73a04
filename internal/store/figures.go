package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
	"voiced/menu"
	"voiced/order"
)

const (
	// MaxReportDays is the longest period of a report.
	MaxReportDays = 366
	// GapStep is the width of a bucket of Figures.Gaps, in milliseconds.
	GapStep = 10
	// settledAfter is when a day's figures are kept. It is longer than the delay in orders_changed_late.
	settledAfter = 25 * time.Hour
)

// Figures are one day's calls and orders. They are kept as JSON, and hold no personal data.
type Figures struct {
	Start time.Time `json:"-"`
	// Calls is by the hour on the branch's clock. It leaves out orders that staff typed in.
	Calls [24]int `json:"calls"`
	// Faults counts the calls that failed on our side and are not in Handoffs.
	Faults   int                         `json:"faults"`
	Handoffs map[order.HandoffReason]int `json:"handoffs"`
	// Orders and Revenue leave out those that are cancelled or wait for approval.
	Orders    int                          `json:"orders"`
	Cancelled int                          `json:"cancelled"`
	Revenue   map[menu.Currency]menu.Money `json:"revenue"`
	// Deliveries is how many of Orders were, and Charges adds their charges up. Revenue has those in it.
	Deliveries int                       `json:"deliveries,omitempty"`
	Charges    map[menu.Currency]Charged `json:"charges,omitempty"`
	// Gaps counts spoken turns by their wait, rounded up to GapStep, and Stages adds them up.
	Gaps   map[int]int `json:"gaps"`
	Stages Stages      `json:"stages"`
}

// Charged is sums of charges, by their kind.
type Charged map[order.ChargeKind]menu.Money

// DayStart returns the first instant of a date's business day. Only date's year, month and day are read.
func DayStart(b branch.Branch, date time.Time) time.Time { return b.DayEnd(date.AddDate(0, 0, -1)) }

// Figures returns those of some days from a date, which is in UTC. Settled days are added
// up once and kept, so a report costs calls nothing and does not slow down as orders grow.
func (s *Store) Figures(ctx context.Context, b branch.Branch, first time.Time, days int) ([]Figures, error) {
	kept := map[[2]int64]Figures{} // by start and end, since either moves with the hours
	var firstCall *time.Time
	var batch pgx.Batch
	batch.Queue(`SELECT min(started_at) FROM calls WHERE branch_id = $1`, b.ID).QueryRow(func(row pgx.Row) error { return row.Scan(&firstCall) })
	// The minute allows for a change that had not committed when the day was added up, and for nodes' clocks.
	batch.Queue(`
		SELECT starts_at, ends_at, figures FROM report_days d WHERE branch_id = $1 AND zone = $2 AND starts_at >= $3 AND starts_at < $4 AND NOT EXISTS (
			SELECT FROM orders WHERE branch_id = d.branch_id AND placed_at >= d.starts_at AND placed_at < d.ends_at
				AND changed_at - placed_at > interval '24 hours' AND changed_at > d.made_at - interval '1 minute' OFFSET 0)`,
		b.ID, b.TimeZone, DayStart(b, first), DayStart(b, first.AddDate(0, 0, days))).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			var start, end time.Time
			var f Figures
			if err := rows.Scan(&start, &end, &f); err != nil {
				return err
			}
			kept[[2]int64{start.Unix(), end.Unix()}] = f
		}
		return rows.Err()
	})
	if err := s.pool.SendBatch(ctx, &batch).Close(); err != nil {
		return nil, err
	}
	all := make([]Figures, days)
	for i := range all {
		start, end := DayStart(b, first.AddDate(0, 0, i)), DayStart(b, first.AddDate(0, 0, i+1))
		f, found := kept[[2]int64{start.Unix(), end.Unix()}]
		if !found && firstCall != nil && end.After(*firstCall) && start.Before(time.Now()) {
			var err error
			if f, err = s.addUp(ctx, b, start, end); err != nil {
				return nil, err
			}
		}
		f.Start = start
		all[i] = f
	}
	return all, nil
}

// addUp reads a day from the calls and orders themselves, and keeps it if it is settled.
func (s *Store) addUp(ctx context.Context, b branch.Branch, start, end time.Time) (Figures, error) {
	f := Figures{Handoffs: map[order.HandoffReason]int{}, Revenue: map[menu.Currency]menu.Money{}, Charges: map[menu.Currency]Charged{}, Gaps: map[int]int{}}
	madeAt := time.Now()
	var batch pgx.Batch
	each := func(sql string, into []any, add func()) {
		batch.Queue(sql, b.ID, start, end).Query(func(rows pgx.Rows) error {
			_, err := pgx.ForEachRow(rows, into, func() error { add(); return nil })
			return err
		})
	}
	const ofDay = ` branch_id = $1 AND started_at >= $2 AND started_at < $3 AND line <> '` + LineStaff + `' `
	var (
		n, gap    int
		at        time.Time
		handoff   order.HandoffReason
		fault     bool
		cancelled bool
		currency  menu.Currency
		total     menu.Money
		stages    Stages
		delivery  bool
		charges   []order.Charge
	)
	// Every zone's hours begin on a quarter.
	each(`SELECT date_bin('15 minutes', started_at, 'epoch'), coalesce(handoff, CASE WHEN taken_at IS NULL THEN '' ELSE '`+string(order.HandoffTaken)+`' END),
			coalesce(ending = 'fault', false), count(*) FROM calls WHERE`+ofDay+`GROUP BY 1, 2, 3`,
		[]any{&at, &handoff, &fault, &n}, func() {
			f.Calls[b.Local(at).Hour()] += n
			if handoff != "" {
				f.Handoffs[handoff] += n
			} else if fault {
				f.Faults += n
			}
		})
	each(`SELECT o.status = 'cancelled', r.currency, r.delivery, r.charges::text::json, count(*), sum(r.total)::bigint
			FROM orders o, LATERAL (SELECT * FROM order_revisions WHERE order_id = o.id AND revision = o.revision OFFSET 0) r
			WHERE o.branch_id = $1 AND o.placed_at >= $2 AND o.placed_at < $3`+confirmed+`GROUP BY 1, 2, 3, r.charges::text`,
		[]any{&cancelled, &currency, &delivery, &charges, &n, &total}, func() {
			if cancelled {
				f.Cancelled += n
				return
			}
			f.Orders += n
			f.Revenue[currency] += total
			if delivery {
				f.Deliveries += n
			}
			for _, c := range charges {
				if f.Charges[currency] == nil {
					f.Charges[currency] = Charged{}
				}
				f.Charges[currency][c.Kind] += c.Amount * menu.Money(n)
			}
		})
	each(`SELECT (recognise + wait + dialog + voice + 9) / 10, count(*), sum(recognise), sum(wait), sum(dialog), sum(voice)
			FROM calls c, LATERAL (SELECT * FROM turn_timings WHERE call_id = c.id AND spoken OFFSET 0) t WHERE`+ofDay+`GROUP BY 1`,
		[]any{&gap, &n, &stages.Recognise, &stages.Wait, &stages.Dialog, &stages.Voice}, func() {
			f.Gaps[gap*GapStep] = n
			f.Stages = f.Stages.Plus(stages)
		})
	if err := s.pool.SendBatch(ctx, &batch).Close(); err != nil || madeAt.Sub(end) < settledAfter {
		return f, err
	}
	_, err := s.pool.Exec(ctx, `
		INSERT INTO report_days (branch_id, zone, starts_at, ends_at, made_at, figures) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (branch_id, zone, starts_at) DO UPDATE SET ends_at = $4, made_at = $5, figures = $6`, b.ID, b.TimeZone, start, end, madeAt, f)
	return f, err
}

// KeepFigures adds up every branch's settled days of the last year, so that no report has to.
func (s *Store) KeepFigures(ctx context.Context) error {
	branches, err := s.Branches(ctx)
	first := time.Now().UTC().AddDate(0, 0, -MaxReportDays-1)
	for i := 0; i < len(branches) && ctx.Err() == nil; i++ {
		_, failed := s.Figures(ctx, branches[i], first, MaxReportDays)
		err = errors.Join(err, failed)
	}
	return err
}
