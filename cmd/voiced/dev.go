package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/demo"
	"voiced/internal/devstack"
	"voiced/internal/speech/local"
	"voiced/internal/store"
	"voiced/menu"
)

const demoBranch = "demo"

type devCmd struct {
	Data   string `env:"VOICED_DATA" placeholder:"DIR" help:"Where orders are kept. By default, voiced in your data folder."`
	Listen string `env:"VOICED_LISTEN" default:"127.0.0.1:8080" placeholder:"ADDR" help:"The address to serve HTTP on."`
	Menu   string `env:"VOICED_MENU" placeholder:"FILE" help:"A menu for the demo branch, in place of the one that it has: JSON, CSV, TSV or XLSX."`
	spreadsheetFlags
	app.Settings
	speechFlags
	logFlags
}

func (c *devCmd) Run(ctx context.Context) (err error) {
	// Whatever can be refused is refused before anything is made or started.
	if err := c.Check(); err != nil {
		return err
	}
	var given *menu.Menu
	if c.Menu != "" {
		if given, err = c.readMenu(c.Menu); err != nil {
			return err
		}
	}
	listener, err := listen(ctx, c.Listen)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	if c.Data, err = dataDir(c.Data); err != nil {
		return err
	}
	unlock, err := devstack.Lock(c.Data)
	if err != nil {
		return err
	}
	defer unlock()
	c.forgetAddresses()
	defer c.forgetAddresses()

	collectSooner()
	log := slog.New(slog.NewTextHandler(os.Stderr, c.logOptions()))
	named := c.Settings
	stop, err := c.startServices(ctx, log)
	defer func() { err = errors.Join(err, stop()) }()
	if err != nil {
		return err
	}
	if c.APIToken == "" {
		if c.APIToken, err = devToken(c.Data); err != nil {
			return err
		}
	}
	c.EmbedURL = cmp.Or(c.EmbedURL, app.EmbedLocal)
	if c.SecretKey == "" {
		if c.SecretKey, err = devSecretKey(c.Data); err != nil {
			return err
		}
	}
	server, err := app.Open(ctx, app.Config{
		Settings: c.Settings, Log: log, AnyNumber: demoBranch, PhraseDir: filepath.Join(c.Data, "phrases"), ModelDir: c.Models,
		AllowUnsigned: c.TwilioAuthToken == "" && c.PublicURL == "", SIPLoopback: true,
	})
	if err != nil {
		return err
	}
	defer server.Close()
	if err := loadDemo(ctx, server.Store(), given); err != nil {
		return err
	}
	if err := c.leaveAddresses(named, listener.Addr()); err != nil {
		return err
	}
	c.announce(listener.Addr())
	return server.Serve(ctx, listener)
}

func dataDir(given string) (string, error) {
	if given == "" {
		return devstack.DefaultDataDir()
	}
	return filepath.Abs(given)
}

// startServices starts what the settings do not name, and fills them in. Its
// stop is to be called even after an error.
func (c *devCmd) startServices(ctx context.Context, log *slog.Logger) (stop func() error, err error) {
	var stops []func() error
	stop = func() (err error) {
		for _, stop := range stops {
			err = errors.Join(err, stop())
		}
		return err
	}
	if c.DatabaseURL == "" {
		postgres, err := devstack.StartPostgres(ctx, c.Data, os.Stderr)
		if err != nil {
			return stop, err
		}
		c.DatabaseURL, stops = postgres.URL(), append(stops, postgres.Stop)
	}
	if c.RedisURL == "" {
		redis, err := devstack.StartRedis(ctx, c.Data, os.Stderr)
		if err != nil {
			return stop, err
		}
		c.RedisURL, stops = redis.URL(), append(stops, redis.Stop)
	}
	if c.STTURL == "" || c.TTSURL == "" {
		speech, err := local.Start(ctx, "127.0.0.1:0", c.speechConfig(log))
		if err != nil {
			return stop, err
		}
		if c.TTSURL == "" { // the local voice would take a core from the first calls
			c.TTSMenuPhrases = 0
		}
		c.STTURL, c.TTSURL, stops = cmp.Or(c.STTURL, speech.STTURL), cmp.Or(c.TTSURL, speech.TTSURL), append(stops, func() error { speech.Stop(); return nil })
	}
	return stop, nil
}

// devToken keeps one token for a data folder, so that a browser stays signed
// in across restarts and `voiced call` can find it.
func devToken(dir string) (string, error) {
	path := filepath.Join(dir, "token")
	stored, err := os.ReadFile(path)
	if token := strings.TrimSpace(string(stored)); token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	token := rand.Text()
	return token, writeFile(path, []byte(token+"\n"), 0o600)
}

// loadDemo makes the demo branch. One that exists keeps its menu, unless
// another is given.
func loadDemo(ctx context.Context, s *store.Store, m *menu.Menu) error {
	b, err := s.Branch(ctx, demoBranch)
	switch {
	case errors.Is(err, branch.ErrUnknown):
		b, m = branch.Branch{ID: demoBranch, TimeZone: localZone()}, cmp.Or(m, demo.Menu())
	case err != nil || m == nil:
		return err
	}
	b.Name = m.Name
	return s.SaveBranchAndMenu(ctx, b, m)
}

// localZone is this machine's IANA time zone, or empty for UTC.
func localZone() string {
	link, _ := os.Readlink("/etc/localtime")
	_, linked, _ := strings.Cut(link, "zoneinfo/")
	zone := cmp.Or(os.Getenv("TZ"), linked)
	if (branch.Branch{ID: demoBranch, TimeZone: zone}).Validate() != nil {
		return ""
	}
	return zone
}

func (c *devCmd) announce(address net.Addr) {
	reachable := *address.(*net.TCPAddr)
	if reachable.IP.IsUnspecified() {
		reachable.IP = net.IPv4(127, 0, 0, 1)
	}
	fmt.Printf("voiced is ready. Open this link, and press Call:\n\n  http://%s/login?token=%s\n\nOrders are kept in %s. Ctrl-C stops everything.\n",
		&reachable, url.QueryEscape(c.APIToken), c.Data)
}
