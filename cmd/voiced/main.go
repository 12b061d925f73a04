// Command voiced answers a restaurant's phone and takes the order.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9/logging"
)

type cli struct {
	Dev        devCmd        `cmd:"" help:"Run everything on this machine, with a demo restaurant."`
	Serve      serveCmd      `cmd:"" help:"Run the server against your own PostgreSQL, Redis and speech services."`
	Doctor     doctorCmd     `cmd:"" help:"Check an installation, and say how to fix what is wrong."`
	Speech     speechCmd     `cmd:"" help:"Run local recognition and a local voice, behind Deepgram's and Cartesia's protocols."`
	PrintRelay printRelayCmd `cmd:"" help:"Run in a restaurant, and print the tickets of a server that is elsewhere."`
	Call       callCmd       `cmd:"" help:"Phone a running server with typed text or WAV files."`
	Loadtest   loadtestCmd   `cmd:"" help:"Phone a server with many callers, and measure how fast it answers."`
	Eval       evalCmd       `cmd:"" help:"Rehearse calls from a file of cases, and score them."`
	Events     eventsCmd     `cmd:"" help:"Follow the event log as it commits, or list its readers."`
	Rebuild    rebuildCmd    `cmd:"" help:"Work the current rows out from the logs again, and mend those that differ."`
	Replay     replayCmd     `cmd:"" help:"Run stored calls through the state machine again, and compare."`
	Menu       menuCmd       `cmd:"" help:"Import, export or check a menu."`

	Branch   branchCmd   `cmd:"" help:"Show or change a branch's settings, hours and approval rules."`
	Person   personCmd   `cmd:"" help:"Invite the first owner or anyone else, or reset a password."`
	Stock    stockCmd    `cmd:"" help:"Show or set what is sold out, and how many are left."`
	Receiver receiverCmd `cmd:"" help:"Choose where a branch's orders are sent."`
	Task     taskCmd     `cmd:"" help:"See to what needs a person: approvals, failed deliveries, messages."`
	Payment  paymentCmd  `cmd:"" help:"List the orders that wait for a payment link, or let one go unpaid."`
	Block    blockCmd    `cmd:"" help:"Refuse the calls of some numbers."`

	TryStaffNumber tryStaffNumberCmd `cmd:"" help:"Ring the staff number, to see that it reaches a person and does not forward to the agent."`

	Version    versionCmd    `cmd:"" help:"Show which build this is."`
	Completion completionCmd `cmd:"" help:"Print a script that completes commands and flags in a shell."`
}

// The exit statuses besides 0.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	logging.Disable() // the cache logs a lost Redis once, and not at every dial

	parser := kong.Must(&cli{}, kong.Name("voiced"), kong.Description("Answers a restaurant's phone and takes the order."),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	if len(args) == 0 {
		args = []string{"--help"}
	}
	if args[0] == completeWord {
		for _, word := range completions(parser.Model.Node, args[1:]) {
			fmt.Println(word)
		}
		return 0
	}
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "voiced: %v (see --help)\n", err)
		return exitUsage
	}
	switch err := command.Run(); {
	case err == nil:
		return 0
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		return exitInterrupted
	default:
		fmt.Fprintf(os.Stderr, "voiced: %v\n", err)
		return exitFailed
	}
}

// logFlags are the flags of every command that logs.
type logFlags struct {
	LogLevel slog.Level `env:"VOICED_LOG_LEVEL" default:"info" placeholder:"LEVEL" help:"debug, info, warn or error."`
}

func (f logFlags) logOptions() *slog.HandlerOptions { return &slog.HandlerOptions{Level: f.LogLevel} }
