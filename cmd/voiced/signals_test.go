package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/demo"
	"voiced/internal/phone"
	"voiced/internal/speech/speechtest"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

// startServe returns a running `voiced serve`, and its URL.
func startServe(t *testing.T, args ...string) (*exec.Cmd, string) {
	t.Helper()
	cmd := command(t, t.TempDir(), append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	logged, err := cmd.StderrPipe()
	storetest.Must(t, err)
	storetest.Must(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	for lines := bufio.NewScanner(logged); lines.Scan(); {
		var entry struct{ Msg, Address string }
		if json.Unmarshal(lines.Bytes(), &entry) == nil && entry.Msg == "serving" {
			go func() { _, _ = io.Copy(io.Discard, logged) }()
			return cmd, "http://" + entry.Address
		}
	}
	t.Fatal("serve ended without serving")
	return nil, ""
}

func TestACallOutlivesAKillAndADrain(t *testing.T) {
	database := testenv.Postgres(t)
	db := storetest.Open(t, database)
	storetest.Must(t, db.SaveBranchAndMenu(t.Context(), branch.Branch{ID: "demo", Name: "Diner"}, demo.Menu()))
	stt, tts := speechtest.URLs(t)
	args := []string{"--database-url", database, "--redis-url", testenv.Redis(t), "--stt-url", stt, "--tts-url", tts, "--api-token", "test", "--drain", "1h"}
	killed, first := startServe(t, args...)
	drained, second := startServe(t, args...)
	_, third := startServe(t, args...)

	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	c, err := phone.DialBrowser(ctx, phone.Options{
		URL: first, Nodes: []string{first, second, third}, CallID: rand.Text(),
		Branch: "demo", Token: "test", From: "+12025550112", Instant: true, Muted: true,
	})
	storetest.Must(t, err)
	defer c.HangUp()
	hear := func(want string) {
		t.Helper()
		if reply, err := c.Reply(ctx); err != nil || !strings.Contains(reply.Text, want) {
			t.Fatalf("heard %q, %v; want %q", reply.Text, err, want)
		}
	}
	say := func(words, want string) {
		t.Helper()
		storetest.Must(t, c.Type(words))
		hear(want)
	}
	hear("Diner")
	say("a brownie", "brownie")
	storetest.Must(t, killed.Process.Kill())
	hear("lost you")

	storetest.Must(t, drained.Process.Signal(syscall.SIGTERM))
	for status := 0; status != http.StatusServiceUnavailable; time.Sleep(10 * time.Millisecond) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, second+"/readyz", nil)
		storetest.Must(t, err)
		response, err := http.DefaultClient.Do(request)
		storetest.Must(t, err)
		status, _ = response.StatusCode, response.Body.Close()
	}
	say("that's all", "name")
	say("Ana", "total")
	storetest.Must(t, drained.Process.Signal(os.Interrupt))
	hear("lost you")
	if err := drained.Wait(); err != nil {
		t.Errorf("the drained node ended with %v", err)
	}
	say("yes", "is placed")
	if orders, _, err := db.Orders(ctx, "demo", "", 10); err != nil || len(orders) != 1 || len(c.Breaks()) != 2 {
		t.Errorf("after %d breaks the kitchen has %+v, %v", len(c.Breaks()), orders, err)
	}
}
