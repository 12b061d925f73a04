// Command compare runs voiced and other servers under the same callers, and
// prints a table. bench/run builds and starts it.
package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"voiced/internal/load"
	"voiced/internal/load/guest"
	"voiced/internal/load/report"
	"voiced/internal/load/standin"
)

type bench struct {
	Rows []string `arg:"" optional:"" name:"row" help:"What to run, as NAME or NAME=CALLS: ${rows}. By default, the first four."`

	Calls    int           `help:"Calls at once, for each row that gives none. By default, each row's own."`
	WarmUp   time.Duration `default:"60s" help:"The time over which the first calls arrive. If it is shorter than a call, they order in waves."`
	Duration time.Duration `help:"How long turns are measured. By default 60s, and 30m for the soak."`
	Seed     uint64        `default:"1" help:"Chooses the callers and the vendors' jitter."`
	Core     string        `default:"0" help:"The core for the servers."`
	Env      []string      `sep:"none" placeholder:"NAME=VALUE" help:"A variable for voiced. Repeat it for each."`
	SIP      bool          `name:"sip" help:"Call voiced over SIP."`
	Profile  bool          `help:"Save a CPU profile of voiced while turns are measured, and a heap profile."`
	Out      string        `default:"bench/out" type:"path" help:"The folder for the table, JSON, plots, page, logs and profiles."`

	Bin    string `required:"" hidden:""`
	Source string `required:"" hidden:""`
}

func main() {
	var b bench
	parser := kong.Parse(&b, kong.Name("bench/run"), kong.Vars{"rows": rowNames()})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	debug.SetGCPercent(400) // a collection holds up the callers, who have one core
	err := b.run(ctx)
	stop()
	parser.FatalIfErrorf(err)
}

func (b *bench) run(ctx context.Context) error {
	rows, err := b.chosen()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(b.Out, 0o755); err != nil {
		return err
	}
	all := report.Report{
		Setting: standin.Typical.String() + " An all-local row has none. No network delay is included.",
		Budget:  load.UsualBudget(),
	}
	var failures error
	for _, r := range rows {
		fmt.Printf("== %s, %d calls\n", r.title, r.calls)
		result, err := b.measure(ctx, r)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil { // the other rows are still worth having
			failures = errors.Join(failures, fmt.Errorf("%s: %w", r.name, err))
			fmt.Println(err)
			continue
		}
		result.Server = r.title
		report.WriteRun(os.Stdout, result)
		all.Runs = append(all.Runs, result)
		if err := b.save(all); err != nil {
			return err
		}
	}
	all.WriteSummary(os.Stdout)
	fmt.Printf("\n%s\nThe files are in %s.\n", all.Setting, b.Out)
	return failures
}

func (b *bench) measure(ctx context.Context, r row) (_ *load.Result, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	setting := standin.Typical
	setting.Seed = b.Seed
	vendors := standin.Serve(listener, setting)
	defer vendors.Close()
	vendors.Hurry(true)

	t := &trial{bench: b, row: r, vendors: listener.Addr().String(), cfg: load.Config{
		Calls: r.calls, WarmUp: b.WarmUp, Duration: r.duration, Mix: guest.Usual, Seed: b.Seed, Vendors: vendors, Progress: report.ShowProgress(os.Stderr),
	}}
	defer func() { err = errors.Join(err, t.stop()) }()
	if err := t.open(ctx); err != nil {
		return nil, err
	}
	if err := r.start(t, ctx); err != nil {
		return nil, err
	}
	return load.Run(ctx, t.cfg)
}

func (b *bench) save(all report.Report) error {
	return all.Save(report.Files{
		JSON: filepath.Join(b.Out, "results.json"), HTML: filepath.Join(b.Out, "report.html"),
		Table: filepath.Join(b.Out, "table.md"), Plot: filepath.Join(b.Out, "gaps.svg"),
	})
}
