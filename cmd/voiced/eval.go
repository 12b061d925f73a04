package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"voiced/internal/app"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/internal/speech/local"
	"voiced/stt/deepgram"
)

type evalCmd struct {
	Cases    string `arg:"" help:"A file of cases, one JSON object a line."`
	Menu     string `required:"" env:"VOICED_MENU" placeholder:"FILE" help:"The menu to order from: JSON, CSV, TSV or XLSX."`
	JSON     bool   `name:"json" env:"VOICED_JSON" help:"Print one JSON object a case; the score goes to standard error."`
	MinScore share  `env:"VOICED_MIN_SCORE" placeholder:"SHARE" help:"Fail if fewer cases are right than this: 0.9, 90 or 90%."`
	STTURL   string `name:"stt-url" env:"VOICED_STT_URL" placeholder:"URL" help:"The recogniser for audio turns. By default, local speech."`
	STTKey   string `name:"stt-key" env:"VOICED_STT_KEY" placeholder:"KEY" help:"The recogniser's key."`
	spreadsheetFlags
	speechFlags
	app.LLMSettings
	semanticFlags
}

// share is from 0 to 1. A number above 1 is read as a percentage.
type share float64

func (s *share) UnmarshalText(text []byte) error {
	digits, percent := strings.CutSuffix(string(text), "%")
	n, err := strconv.ParseFloat(digits, 64)
	if percent || n > 1 {
		n /= 100
	}
	if inRange := n >= 0 && n <= 1; err != nil || !inRange {
		return fmt.Errorf("%q is not a share such as 0.9 or 90%%", text)
	}
	*s = share(n)
	return nil
}

func (c *evalCmd) Run(ctx context.Context) error {
	if err := app.CheckURL("VOICED_STT_URL", c.STTURL, "ws", "wss"); err != nil {
		return err
	}
	m, err := c.readMenu(c.Menu)
	if err != nil {
		return err
	}
	data, err := readFile(c.Cases, eval.MaxFileSize)
	if err != nil {
		return err
	}
	cases, err := eval.ParseCases(data, filepath.Dir(c.Cases), m)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Cases, err)
	}
	runner := eval.Runner{Menu: m, Agent: dialog.NewAgent(m)}
	model, err := c.LanguageModel(slog.Default(), nil)
	if err != nil {
		return err
	} else if model != nil {
		runner.Refiners = append(runner.Refiners, func(a *dialog.Agent) dialog.Refiner { return model.ForCall(m, a.Index()) })
	}
	stop, err := c.searchByMeaning(ctx, &runner, c.speechConfig(slog.Default()))
	defer stop()
	if err != nil {
		return err
	}
	if eval.NeedsAudio(cases) {
		if c.STTURL == "" {
			speech, err := local.Start(ctx, "127.0.0.1:0", c.speechConfig(slog.New(slog.DiscardHandler)))
			if err != nil {
				return err
			}
			defer speech.Stop()
			c.STTURL = speech.STTURL
		}
		if runner.Recognizer, err = deepgram.New(deepgram.Config{URL: c.STTURL, Key: c.STTKey}); err != nil {
			return fmt.Errorf("VOICED_STT_URL: %w", err)
		}
	}
	score, err := c.runAll(ctx, runner, cases)
	if err != nil {
		return err
	}
	if c.JSON {
		fmt.Fprintln(os.Stderr, score)
	} else {
		fmt.Println(score)
	}
	if score.Share() < float64(c.MinScore)-1e-9 {
		return fmt.Errorf("the score of %.1f%% is below --min-score, %.1f%%", 100*score.Share(), 100*c.MinScore)
	}
	return nil
}

func (c *evalCmd) runAll(ctx context.Context, runner eval.Runner, cases []eval.Case) (score eval.Score, err error) {
	bar := progressbar.NewOptions(len(cases), progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(),
		progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))))
	defer func() { _ = bar.Finish() }()
	out := json.NewEncoder(os.Stdout)
	out.SetEscapeHTML(false)
	for _, one := range cases {
		if err := ctx.Err(); err != nil {
			return score, err
		}
		result, err := runner.Run(ctx, one)
		if err != nil {
			return score, fmt.Errorf("%s: case %q: %w", c.Cases, one.ID, err)
		}
		score.Add(result)
		_ = bar.Clear()
		if c.JSON {
			err = out.Encode(result)
		} else {
			err = result.Report(os.Stdout)
		}
		if err != nil {
			return score, err
		}
		_ = bar.Add(1)
	}
	return score, nil
}
