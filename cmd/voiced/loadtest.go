package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"voiced/internal/app"
	"voiced/internal/load"
	"voiced/internal/load/guest"
	"voiced/internal/load/report"
	"voiced/internal/load/standin"
	"voiced/tts/cartesia"
)

type loadtestCmd struct {
	URL string `arg:"" name:"url" help:"The server to call, such as http://127.0.0.1:8080. There is no default."`

	Calls    int                      `env:"VOICED_LOAD_CALLS" default:"10" placeholder:"N" help:"How many calls are in progress at once; with --ramp, the most to try."`
	WarmUp   time.Duration            `env:"VOICED_LOAD_WARM_UP" default:"15s" placeholder:"TIME" help:"The time over which the first calls arrive."`
	Duration time.Duration            `env:"VOICED_LOAD_DURATION" default:"45s" placeholder:"TIME" help:"How long turns are measured after that."`
	Budget   bool                     `env:"VOICED_LOAD_BUDGET" help:"Fail if the whole or a stage is over its limit, or the run is spoiled."`
	Limit    map[string]time.Duration `env:"VOICED_LOAD_LIMIT" mapsep:"," placeholder:"content.p95=330ms" help:"Add or change limits, with commas between. It implies --budget."`
	Ramp     bool                     `env:"VOICED_LOAD_RAMP" help:"Find the most calls that hold the budget."`
	JSON     string                   `name:"json" env:"VOICED_LOAD_JSON" placeholder:"FILE" help:"Save the results as JSON."`
	HTML     string                   `name:"html" env:"VOICED_LOAD_HTML" placeholder:"FILE" help:"Save the results as one page with plots."`

	Token           string `env:"VOICED_API_TOKEN" help:"The server's API token. The default is the one that 'voiced dev' keeps in its data folder."`
	Data            string `env:"VOICED_DATA" placeholder:"DIR" help:"The data folder of 'voiced dev', if it is not the default one."`
	TwilioAuthToken string `env:"VOICED_TWILIO_AUTH_TOKEN" help:"The server's Twilio auth token, to sign requests with."`
	PublicURL       string `env:"VOICED_PUBLIC_URL" help:"The server's public URL, to sign requests for, if it is not the one called."`
	SIP             string `name:"sip" env:"VOICED_LOAD_SIP" placeholder:"ADDR" help:"Call over SIP, at this UDP port of the same host."`
	Menu            string `env:"VOICED_LOAD_MENU" placeholder:"FILE" help:"A menu for the test branches. By default they keep theirs, which is at first the demo's."`
	Branches        int    `env:"VOICED_LOAD_BRANCHES" default:"1" placeholder:"N" help:"How many test branches share the calls."`

	Vendors     string        `env:"VOICED_LOAD_VENDORS" default:"127.0.0.1:8099" placeholder:"ADDR" help:"Where the stand-in vendors listen. The server must be set to use them."`
	STTDelay    time.Duration `name:"stt-delay" env:"VOICED_LOAD_STT_DELAY" default:"180ms" placeholder:"TIME" help:"From the end of speech to the stand-in recogniser's final."`
	LLMDelay    time.Duration `name:"llm-delay" env:"VOICED_LOAD_LLM_DELAY" default:"120ms" placeholder:"TIME" help:"The stand-in language model's time to answer."`
	TTSDelay    time.Duration `name:"tts-delay" env:"VOICED_LOAD_TTS_DELAY" default:"110ms" placeholder:"TIME" help:"The stand-in voice's time to its first audio."`
	Jitter      time.Duration `env:"VOICED_LOAD_JITTER" default:"10ms" placeholder:"TIME" help:"The most by which each delay is shorter or longer."`
	TTSContexts int           `name:"tts-contexts" env:"VOICED_LOAD_TTS_CONTEXTS" default:"15" placeholder:"N" help:"How many phrases the stand-in voice makes at once."`
	Speech      string        `env:"VOICED_LOAD_SPEECH" placeholder:"URL" help:"Use real speech and no stand-ins: this voice, in Cartesia's protocol, says the callers' lines."`

	Share map[string]float64 `env:"VOICED_LOAD_SHARE" mapsep:"," placeholder:"interrupt=0.5" help:"Change how often callers do these: model, search, pause, correct, interrupt, hang-up."`
	Seed  uint64             `env:"VOICED_LOAD_SEED" default:"1" placeholder:"N" help:"Chooses the callers and the jitter."`
}

func (c *loadtestCmd) Run(ctx context.Context) error {
	debug.SetGCPercent(400) // a collection makes frames late
	return c.run(ctx, os.Stdout, report.ShowProgress(os.Stderr))
}

func (c *loadtestCmd) run(ctx context.Context, out io.Writer, progress func(load.Progress)) error {
	all := report.Report{Budget: load.UsualBudget()}
	maps.Copy(all.Budget, c.Limit)
	files := report.Files{JSON: c.JSON, HTML: c.HTML}
	cfg, err := c.config()
	if err := errors.Join(err, all.Budget.Check(), files.Check()); err != nil {
		return err
	}
	cfg.Progress = progress
	stop, err := c.startSpeech(ctx, &cfg, &all)
	if err != nil {
		return err
	}
	defer stop()

	once := func(ctx context.Context, calls int) (*load.Result, error) {
		cfg.Calls = calls
		result, err := load.Run(ctx, cfg)
		if err == nil {
			result.Server = "voiced"
			report.WriteRun(out, result)
			all.Runs = append(all.Runs, result)
		}
		return result, err
	}
	if c.Ramp {
		var held int
		held, err = load.Ramp(ctx, c.Calls, all.Budget, once)
		all.Held = &held
	} else {
		_, err = once(ctx, c.Calls)
	}
	if errors.Is(err, load.ErrVendors) {
		return fmt.Errorf("%w; use --speech, or start the server with\n  %s", err, strings.Join(standin.Settings(c.Vendors), "\n  "))
	} else if len(all.Runs) == 0 {
		return err
	}
	if err := errors.Join(err, all.Save(files)); err != nil {
		return err
	}
	return c.judge(out, all)
}

func (c *loadtestCmd) config() (cfg load.Config, err error) {
	cfg = load.Config{
		Target: load.Target{URL: c.URL, PublicURL: c.PublicURL, TwilioAuthToken: c.TwilioAuthToken, SIP: c.SIP, Branches: c.Branches},
		Calls:  c.Calls, WarmUp: c.WarmUp, Duration: c.Duration, Mix: guest.Usual, Seed: c.Seed,
	}
	mix := &cfg.Mix
	shares := map[string]*float64{"model": &mix.Model, "search": &mix.Search, "pause": &mix.Pause, "correct": &mix.Correct, "interrupt": &mix.Interrupt, "hang-up": &mix.HangUp}
	for name, share := range c.Share {
		if shares[name] == nil {
			return cfg, fmt.Errorf("--share has no %q: see --help", name)
		}
		*shares[name] = share
	}
	if min(c.STTDelay, c.LLMDelay, c.TTSDelay, c.Jitter) < 0 || max(c.STTDelay, c.LLMDelay, c.TTSDelay, c.Jitter) > 5*time.Second || c.TTSContexts < 1 {
		return cfg, errors.New("each delay and the jitter must be from 0s to 5s, and --tts-contexts at least 1")
	}
	if err := errors.Join(cfg.Check(), app.CheckURL("--speech", c.Speech, "ws", "wss")); err != nil {
		return cfg, err
	}
	if c.Menu != "" {
		if cfg.Target.Menu, err = readMenu(c.Menu); err != nil {
			return cfg, err
		}
	}
	cfg.Target.APIToken, err = (&callCmd{URL: c.URL, Token: c.Token, Data: c.Data}).apiToken()
	return cfg, err
}

// startSpeech serves the stand-ins, or connects to the real voice, and says which in the report.
func (c *loadtestCmd) startSpeech(ctx context.Context, cfg *load.Config, all *report.Report) (stop func(), err error) {
	if c.Speech != "" {
		voice, err := cartesia.New(cartesia.Config{URL: c.Speech})
		if err != nil {
			return nil, err
		}
		cfg.Voice, all.Setting = voice, "The speech is real: the callers have a synthetic voice, and the server its own services."
		return func() { _ = voice.Close() }, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Vendors)
	if err != nil {
		return nil, fmt.Errorf("%w; give the stand-in vendors another address with --vendors", err)
	}
	setting := standin.Config{STT: c.STTDelay, LLM: c.LLMDelay, TTS: c.TTSDelay, Jitter: c.Jitter, Seed: c.Seed, Contexts: c.TTSContexts}
	cfg.Vendors, all.Setting = standin.Serve(listener, setting), setting.String()
	return cfg.Vendors.Close, nil
}

// judge fails a run with errors, and with a budget one that misses it.
func (c *loadtestCmd) judge(out io.Writer, all report.Report) error {
	last := all.Runs[len(all.Runs)-1]
	faults := last.Errors()
	if c.Budget || len(c.Limit) > 0 || c.Ramp {
		faults = all.Budget.Misses(last)
	}
	if c.Ramp {
		all.WriteSummary(out)
		fmt.Fprintf(out, "\nThe most calls that held the budget: %d of the %d allowed.\n", *all.Held, c.Calls)
		if *all.Held > 0 && last.Spoiled == "" {
			return nil
		}
	}
	if len(faults) > 0 {
		return errors.New(strings.Join(faults, "; "))
	} else if c.Ramp {
		return errors.New("calls were turned away at every load")
	}
	return nil
}
