package main

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"voiced/internal/audio"
	"voiced/order"
	"voiced/telephony"
	"voiced/telephony/browser"
	"voiced/telephony/twilio"
)

// parrot is an agent that repeats each turn, places an order at "yes", and hangs
// up at "bye".
func parrot(_ context.Context, line telephony.Line) {
	show := func(u telephony.Update) {
		if display, ok := line.(telephony.Display); ok {
			_ = display.Show(u)
		}
	}
	say := func(words, mark string) {
		show(telephony.Update{Caption: &telephony.Caption{Agent: true, Text: words}})
		_ = line.Play(make([]byte, 800))
		_ = line.Mark(mark)
	}
	say("Hello.", "end")
	speaking := false
	for e := range line.Events() {
		switch {
		case e.Kind == telephony.Audio:
			if speaking && e.Audio[0] == audio.Silence {
				say("I heard you.", "end")
			}
			speaking = e.Audio[0] != audio.Silence
		case e.Kind == telephony.Played && e.Text == "end-call":
			return
		case e.Text == "bye":
			say("Goodbye.", "end-call")
		case e.Text == "yes":
			lines := []order.TicketLine{{Quantity: 2, Name: "cola", Price: "4.00", Details: []order.Detail{{Text: "no ice"}}}}
			show(telephony.Update{Cart: &telephony.Cart{Lines: lines, Total: "4.00", Currency: "USD", Number: 7}})
			say("Placed.", "end")
		case e.Kind == telephony.Typed:
			show(telephony.Update{Caption: &telephony.Caption{Text: e.Text}})
			say("Okay, "+e.Text+".", "end")
		}
	}
}

func parrotServer(t *testing.T) *httptest.Server {
	log := slog.New(slog.DiscardHandler)
	admit := func(_ context.Context, info telephony.Info) error {
		if info.Branch == "nowhere" || info.To == "+12025550111" {
			return telephony.ErrNoBranch
		}
		return nil
	}
	page, err := browser.New(browser.Config{Handler: parrot, Admit: admit, Logger: log})
	if err != nil {
		t.Fatal(err)
	}
	carrier, err := twilio.New(twilio.Config{AuthToken: "twilio-secret", Handler: parrot, Admit: admit, Logger: log})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasPrefix(r.URL.Path, "/twilio/"):
			carrier.ServeHTTP(w, r)
		case r.URL.Path == "/call/socket" && r.Header.Get("Authorization") == "Bearer secret":
			page.ServeHTTP(w, r)
		default:
			http.Error(w, "sign in", http.StatusUnauthorized)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestCallCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(saveHeard("turn.wav", bytes.Repeat([]byte{1}, 480)))
	check(os.WriteFile("token", []byte("secret\n"), 0o600))
	check(os.WriteFile("turn.mp3", []byte("ID3"), 0o600))
	server, stopped := parrotServer(t), parrotServer(t)
	stopped.Close()

	const typed = `^Agent: Hello.\nYou: +two colas\nAgent: Okay, two colas.\n +gap \d+ ms\nYou: +yes\nAgent: Placed.\n +gap \d+ ms\n\n` +
		` 2 x cola +4.00\n +no ice\nTotal +4.00 USD\nOrder number 7.\nMedian gap \d+ ms, of 2 timed.\n$`
	wav := []string{"turn.wav"}
	for name, c := range map[string]struct {
		cmd          callCmd
		file, pipe   string // Standard input.
		out, wantErr string
	}{
		"typed":              {cmd: callCmd{Token: "secret", Turns: []string{"two colas", "yes"}}, out: typed},
		"token from --data":  {cmd: callCmd{Data: ".", Turns: []string{"two colas", "yes"}}, out: typed},
		"from a pipe":        {cmd: callCmd{Token: "secret"}, pipe: "two colas\r\n\nyes", out: typed},
		"from a UTF-16 file": {cmd: callCmd{Token: "secret"}, file: "\xff\xfey\x00e\x00s\x00\r\x00\n\x00", out: `Order number 7`},
		"WAV and text":       {cmd: callCmd{Token: "secret", Turns: []string{"turn.wav", "yes"}}, out: `(?s)I heard you.\n +gap.*Order number 7`},
		"Twilio by itself":   {cmd: callCmd{TwilioAuthToken: "twilio-secret", Turns: wav, Save: "heard.wav"}, out: `turn.wav, 0.1 s\)\nAgent: \(0.1 s of audio\)\n +gap`},
		"turns after order":  {cmd: callCmd{Token: "secret", Turns: []string{"yes", "bye", "thanks"}}, out: `before turn 3`},

		"hung up on":         {cmd: callCmd{Token: "secret", Turns: []string{"bye", "yes"}}, wantErr: "hung up before turn 2"},
		"server down":        {cmd: callCmd{URL: stopped.URL, Turns: []string{"yes"}}, wantErr: "no server answers"},
		"Twilio, down":       {cmd: callCmd{URL: stopped.URL, Turns: wav}, wantErr: "no server answers"},
		"bad URL":            {cmd: callCmd{URL: "localhost:8080", Turns: []string{"yes"}}, wantErr: "must look like"},
		"no token":           {cmd: callCmd{Turns: []string{"yes"}}, wantErr: "401 Unauthorized: sign in; give the server's API token"},
		"no token in --data": {cmd: callCmd{Data: "none", Turns: wav}, wantErr: filepath.Join("none", "token")},
		"unsigned":           {cmd: callCmd{Turns: wav}, wantErr: "--twilio-auth-token"},
		"unknown branch":     {cmd: callCmd{Token: "secret", Branch: "nowhere", Turns: wav}, wantErr: `no branch "nowhere"`},
		"unknown number":     {cmd: callCmd{TwilioAuthToken: "twilio-secret", To: "+12025550111", Turns: wav}, wantErr: "not set up to take orders"},
		"text over Twilio":   {cmd: callCmd{To: "+12025550100", Turns: []string{"yes"}}, wantErr: "WAV files only"},
		"piped over Twilio":  {cmd: callCmd{TwilioAuthToken: "twilio-secret", To: "+12025550100"}, pipe: "yes", wantErr: "cannot carry typed text"},
		"missing WAV":        {cmd: callCmd{URL: stopped.URL, Turns: []string{"yes", "gone.WAV"}}, wantErr: "gone.WAV"},
		"not a WAV":          {cmd: callCmd{URL: stopped.URL, Turns: []string{"turn.mp3"}}, wantErr: "ends in .wav"},
		"long turn":          {cmd: callCmd{Token: "secret", Turns: []string{strings.Repeat("a ", 1001)}}, wantErr: "2000 characters"},
		"save over a turn":   {cmd: callCmd{Turns: wav, Save: "./turn.wav"}, wantErr: "would overwrite"},
		"save to no folder":  {cmd: callCmd{Turns: wav, Save: "none/heard.wav"}, wantErr: "--save"},
	} {
		if c.cmd.URL == "" {
			c.cmd.URL = server.URL
		}
		if c.cmd.Branch == "" {
			c.cmd.Branch = "demo"
		}
		in, w, err := os.Pipe()
		check(err)
		_, err = w.WriteString(c.pipe)
		check(err)
		check(w.Close())
		if c.file != "" {
			check(in.Close())
			check(os.WriteFile("turns.txt", []byte(c.file), 0o600))
			in, err = os.Open("turns.txt")
			check(err)
		}
		var out strings.Builder
		err = c.cmd.call(t.Context(), in, &out)
		check(in.Close())
		if (err == nil) != (c.wantErr == "") || err != nil && !strings.Contains(err.Error(), c.wantErr) || !regexp.MustCompile(c.out).MatchString(out.String()) {
			t.Errorf("%s: got %v, and\n%s", name, err, &out)
		}
	}
	if heard, err := audio.ReadWAVFile("heard.wav"); len(heard) != 1600 {
		t.Errorf("saved %d bytes, %v; want the greeting and one reply", len(heard), err)
	}
}
