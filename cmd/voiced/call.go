package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"voiced/internal/audio"
	"voiced/internal/devstack"
	"voiced/internal/phone"
	"voiced/internal/phone/console"
)

type callCmd struct {
	Turns []string `arg:"" optional:"" name:"turn" help:"What to say: typed text, or the path of a WAV file. With none, turns are read from standard input, one a line."`

	URL    string `env:"VOICED_URL" default:"http://127.0.0.1:8080" help:"The server to call."`
	Branch string `env:"VOICED_BRANCH" default:"demo" help:"The branch to call."`
	Token  string `env:"VOICED_API_TOKEN" help:"The server's API token. The default is the one that 'voiced dev' keeps in its data folder."`
	Data   string `env:"VOICED_DATA" placeholder:"DIR" help:"The data folder of 'voiced dev', if it is not the default one."`
	From   string `env:"VOICED_CALL_FROM" placeholder:"NUMBER" help:"The caller's number, or 'anonymous'. The default is a made-up one."`
	Save   string `env:"VOICED_CALL_SAVE" placeholder:"FILE" help:"Save what the caller heard as a WAV file."`

	To              string `env:"VOICED_CALL_TO" placeholder:"NUMBER" help:"Dial this number through Twilio's protocol, which carries WAV turns only. That way is also taken when there is no API token and every turn is a WAV file."`
	TwilioAuthToken string `env:"VOICED_TWILIO_AUTH_TOKEN" help:"The server's Twilio auth token, to sign requests with."`
	PublicURL       string `env:"VOICED_PUBLIC_URL" help:"The server's public URL, to sign requests for, if it is not --url."`
}

// Run makes one call.
func (c *callCmd) Run(ctx context.Context) error { return c.call(ctx, os.Stdin, os.Stdout) }

func (c *callCmd) call(ctx context.Context, in *os.File, out io.Writer) error {
	con := console.New(in, out)
	if err := con.Load(c.Turns); err != nil {
		return err
	}
	if err := c.checkSave(); err != nil {
		return err
	}
	call, err := c.dial(ctx, con)
	if err != nil {
		return err
	}
	err = con.Converse(ctx, call)
	if heard := call.Heard(); c.Save != "" && len(heard) > 0 {
		err = errors.Join(err, saveHeard(c.Save, heard))
	}
	return err
}

func (c *callCmd) dial(ctx context.Context, con *console.Console) (*phone.Call, error) {
	opts := phone.Options{
		URL: c.URL, From: c.callerNumber(), Branch: c.Branch, OnCaption: con.Caption,
		To: cmp.Or(c.To, "+12025550100"), AuthToken: c.TwilioAuthToken, PublicURL: c.PublicURL,
		// Nobody listens to a typed call, so it does not wait for the voice.
		Instant: !con.HasAudio(), Muted: !con.HasAudio(),
	}
	if c.To == "" {
		var err error
		if opts.Token, err = c.apiToken(); err != nil {
			return nil, err
		}
	}
	dial := phone.DialBrowser
	hint := "give the server's API token with --token, or the folder that `voiced dev` runs on with --data"
	if c.To != "" || opts.Token == "" && con.HasAudio() && !con.HasText() {
		if con.HasText() {
			return nil, errors.New("--to calls through Twilio's protocol, which cannot carry typed text: give WAV files only")
		}
		dial = phone.DialTwilio
		hint = "give the server's own --twilio-auth-token and --public-url"
	}
	call, err := dial(ctx, opts)
	if status, ok := errors.AsType[*phone.StatusError](err); ok && (status.Code == http.StatusUnauthorized || status.Code == http.StatusForbidden) {
		return nil, fmt.Errorf("%w; %s", err, hint)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return nil, fmt.Errorf("no server answers at %s (%w): start one with `voiced dev`, or name another with --url", c.URL, op.Err)
	}
	return call, err
}

// callerNumber makes one up from the range that is kept for fiction, so that one
// test call is seldom taken for a call-back about another.
func (c *callCmd) callerNumber() string {
	if strings.EqualFold(c.From, "anonymous") {
		return ""
	}
	areas := []int{206, 212, 213, 303, 305, 312, 415, 512, 617, 702}
	return cmp.Or(c.From, fmt.Sprintf("+1%d55501%02d", areas[rand.N(len(areas))], rand.N(100)))
}

// apiToken returns "" if there is none. The default folder's token is offered
// only to a server on this machine.
func (c *callCmd) apiToken() (string, error) {
	if c.Token != "" {
		return strings.TrimSpace(c.Token), nil
	}
	dir := c.Data
	if dir == "" {
		if dir, _ = devstack.DefaultDataDir(); dir == "" || !isLoopbackURL(c.URL) {
			return "", nil
		}
	}
	token, err := os.ReadFile(filepath.Join(dir, "token"))
	if err != nil && (c.Data != "" || !errors.Is(err, fs.ErrNotExist)) {
		return "", fmt.Errorf("read the token that `voiced dev` keeps: %w", err)
	}
	return string(bytes.TrimSpace(token)), nil
}

func isLoopbackURL(raw string) bool {
	u, err := url.Parse(raw)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

// checkSave finds a bad --save before the call, which may place an order.
func (c *callCmd) checkSave() error {
	if c.Save == "" {
		return nil
	}
	old, err := os.Stat(c.Save)
	existed := err == nil
	if existed && slices.ContainsFunc(c.Turns, func(turn string) bool {
		info, err := os.Stat(turn)
		return err == nil && os.SameFile(old, info)
	}) {
		return fmt.Errorf("--save would overwrite %s, which is one of the turns", c.Save)
	}
	f, err := os.OpenFile(c.Save, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	if existed {
		return f.Close()
	}
	return errors.Join(f.Close(), os.Remove(c.Save))
}

func saveHeard(path string, heard []byte) error {
	var wav bytes.Buffer
	if err := audio.WriteWAV(&wav, heard); err != nil {
		return err
	}
	return os.WriteFile(path, wav.Bytes(), 0o644)
}
