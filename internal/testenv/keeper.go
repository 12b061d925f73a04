package testenv

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"sync"
	"syscall"

	"voiced/internal/devstack"
)

// The shared server belongs to a keeper: a second run of the test binary, which cleans up when its standard input
// closes. That happens however the tests end, even by a panic or a timeout, and puts no goroutine among theirs.
const keeperVariable = "VOICED_TESTENV_KEEPER"

func init() {
	if os.Getenv(keeperVariable) == "" {
		return
	}
	if err := keep(); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	os.Exit(0)
}

// keep prints the server's URL, and runs it until the tests have ended.
func keep() (err error) {
	signal.Ignore(syscall.SIGPIPE) // The tests may end before they have read from us.
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		cancel()
	}()
	dir, err := os.MkdirTemp("", "voiced-test-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	p, err := devstack.StartPostgres(ctx, dir, os.Stderr)
	if err != nil {
		return err
	}
	fmt.Println(p.URL())
	<-ctx.Done()
	return p.Stop()
}

// keeper is held here so that the garbage collector never closes its standard input.
var keeper *exec.Cmd

var sharedPostgres = sync.OnceValues(func() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	keeper = exec.Command(self)
	keeper.Env = append(os.Environ(), keeperVariable+"=1", "GORACE=atexit_sleep_ms=0")
	keeper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C ends the tests, and the keeper then cleans up.
	keeper.Stderr = os.Stderr                                // `go test` waits for this to close, and so for the clean-up.
	if _, err := keeper.StdinPipe(); err != nil {
		return "", err
	}
	stdout, err := keeper.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := keeper.Start(); err != nil {
		return "", err
	}
	out := bufio.NewReader(stdout)
	line, _ := out.ReadString('\n') // Anything but a URL is the start of an error.
	if strings.HasPrefix(line, "postgres://") {
		return strings.TrimSpace(line), nil
	}
	rest, _ := io.ReadAll(out)
	return "", fmt.Errorf("no PostgreSQL for the tests: %s%s%w", line, rest, keeper.Wait())
})
