package cluster

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"voiced/internal/devstack/programs"
	"voiced/internal/proof/audit"
	"voiced/internal/store"
	"voiced/internal/testenv"
)

// restore backs up with one order delivered and one waiting, takes a third, and goes back to the backup.
func restore(v victim) {
	ctx, till := v.t.Context(), v.addTill(store.Receiver{Deduplicates: true, MaxAttempts: 100})
	var major int
	must(v.t, v.sql.QueryRow(ctx, `SELECT current_setting('server_version_num')::integer / 10000`).Scan(&major))
	postgres, err := programs.Postgres(ctx, major, nil)
	must(v.t, err)
	run := func(program string, args ...string) {
		if out, err := exec.CommandContext(ctx, filepath.Join(postgres.Bin, program), args...).CombinedOutput(); err != nil {
			v.t.Fatalf("%s: %v\n%s", program, err, out)
		}
	}
	backup := filepath.Join(v.t.TempDir(), "voiced.dump")

	v.order(ana, burger, isPlaced)
	v.settle()
	till.refuse("0")
	v.order(ben, burger, isPlaced)
	run("pg_dump", "--format=custom", "--file", backup, v.database)
	till.mend()
	v.order(cy, burger, isPlaced)
	v.settle()
	v.node.kill()

	restored := testenv.Postgres(v.t)
	run("pg_restore", "--no-owner", "--single-transaction", "--dbname", restored, backup)
	requests := till.requests.Load()
	*v.cluster = *newCluster(v.t, restored, v.redis)
	v.front.to.Store(v.startNode(restored))
	v.ring(ana, "Your order, number one, is placed").HangUp()

	findings := v.audit()
	if len(findings) != 2 || slices.ContainsFunc(findings, func(f audit.Finding) bool { return f.Rule != audit.Lost || !strings.Contains(f.Detail, "order 3") }) {
		v.t.Errorf("the auditor found %q, want the third order missed by its caller and the till", findings)
	}
	if again := till.requests.Load() - requests; again != 1 || len(till.Taken()) != 3 {
		v.t.Errorf("%d messages came again and the till has %d tickets, want the second under its old key, and 3", again, len(till.Taken()))
	}
	if out := v.voiced("rebuild"); !strings.Contains(out, "Nothing") {
		v.t.Errorf("rebuild found the restored rows wrong: %s", out)
	}
}
