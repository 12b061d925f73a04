package main

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"voiced/internal/devstack"
)

// startDev runs `voiced dev` on dir/data, and returns the link that it prints.
func startDev(t *testing.T, dir string, args ...string) (*exec.Cmd, *url.URL) {
	t.Helper()
	cmd := command(t, dir, append([]string{"dev", "--data", "data", "--listen", "127.0.0.1:0"}, args...)...)
	cmd.Stderr = os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if link, err := url.Parse(strings.TrimSpace(lines.Text())); err == nil && link.Scheme == "http" {
			return cmd, link
		}
	}
	t.Fatal("dev ended without printing a link")
	return nil, nil
}

// signedIn follows the link as a browser would, and then fetches path.
func signedIn(t *testing.T, link *url.URL, path string) (body string) {
	t.Helper()
	jar, _ := cookiejar.New(nil)
	for _, address := range []string{link.String(), "http://" + link.Host + path} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		response, err := (&http.Client{Jar: jar}).Do(request)
		if err != nil {
			t.Fatal(err)
		}
		data, _ := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if body = string(data); response.StatusCode != http.StatusOK {
			t.Fatalf("%s: %s", response.Status, body)
		}
	}
	return body
}

func TestDevKeepsOrdersThroughAKillAndStopsOnCtrlC(t *testing.T) {
	dir := folder(t)
	first, link := startDev(t, dir, "--menu", "menu.json")
	stdout, stderr, status := voiced(t, dir, "call", "--url", "http://"+link.Host, "--data", "data", "--from", "+12025550100",
		"three scones, that's all, and my name is Ana", "yes")
	if status != 0 || !strings.Contains(stdout, "Your order is placed") {
		t.Fatalf("call: status %d\n%s%s", status, stdout, stderr)
	}
	if _, stderr, status := voiced(t, dir, "dev", "--data", "data", "--listen", "127.0.0.1:0"); status == 0 || !strings.Contains(stderr, "in use") {
		t.Errorf("a second copy on the same folder: status %d, %q", status, stderr)
	}
	_ = first.Process.Kill()
	_ = first.Wait()

	second, link := startDev(t, dir)
	if orders := signedIn(t, link, "/api/v1/branches/demo/orders"); strings.Count(orders, `"call_id"`) != 1 || !strings.Contains(orders, `"7.50"`) {
		t.Errorf("after the kill: %s", orders)
	}
	database, release, err := devstack.OpenPostgres(t.Context(), filepath.Join(dir, "data"), nil)
	if err = errors.Join(err, release(), second.Process.Signal(os.Interrupt), second.Wait()); err != nil {
		t.Fatal(err)
	}
	address, _ := url.Parse(database)
	if _, err := new(net.Dialer).DialContext(t.Context(), "tcp", address.Host); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("after Ctrl-C, dialling PostgreSQL gave %v", err)
	}
	if stdout, stderr, status := voiced(t, dir, "replay", "--all", "--data", "data"); status != 0 || !strings.Contains(stdout, "1 calls") {
		t.Errorf("replay: status %d\n%s%s", status, stdout, stderr)
	}
}
