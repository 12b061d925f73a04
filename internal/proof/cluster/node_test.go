package cluster

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"voiced/internal/store"
	"voiced/internal/store/storetest"
)

const (
	publicURL   = "https://voice.example"
	twilioToken = "twilio-test-token"
	secretKey   = "a key for tests, and for nothing else at all"
)

var must = storetest.Must

var binaryDir string

func TestMain(m *testing.M) {
	status := m.Run()
	if binaryDir != "" {
		_ = os.RemoveAll(binaryDir)
	}
	os.Exit(status)
}

// binary builds voiced, with the race detector if the tests have it.
var binary = sync.OnceValues(func() (path string, err error) {
	if binaryDir, err = os.MkdirTemp("", "voiced-proof-"); err != nil {
		return "", err
	}
	path = filepath.Join(binaryDir, "voiced")
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	if out, err := exec.Command("go", "build", fmt.Sprint("-race=", race), "-buildvcs=false", "-o", path, "voiced/cmd/voiced").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build voiced: %w\n%s", err, out)
	}
	return path, nil
})

// cluster is a database, a Redis and the speech stand-ins, for any number of nodes.
type cluster struct {
	t                      *testing.T
	database, redis, voice string
	store                  *store.Store
	sql                    *pgxpool.Pool
}

func newCluster(t *testing.T, database, redis string) *cluster {
	t.Helper()
	sql, err := pgxpool.New(t.Context(), database)
	must(t, err)
	t.Cleanup(sql.Close)
	return &cluster{t, database, redis, startSpeech(t), storetest.Open(t, database), sql}
}

// command is voiced, with none of the tester's own settings.
func (c *cluster) command(database string, args ...string) *exec.Cmd {
	c.t.Helper()
	path, err := binary()
	must(c.t, err)
	cmd := exec.CommandContext(c.t.Context(), path, args...)
	cmd.Env = []string{
		"HOME=" + binaryDir, "VOICED_DATABASE_URL=" + database, "VOICED_REDIS_URL=" + c.redis,
		"VOICED_STT_URL=" + c.voice + "/stt", "VOICED_TTS_URL=" + c.voice + "/tts", "VOICED_PUBLIC_URL=" + publicURL,
		"VOICED_TWILIO_AUTH_TOKEN=" + twilioToken, "VOICED_SECRET_KEY=" + secretKey, "VOICED_ALLOW_PRIVATE=127.0.0.1",
		"GORACE=atexit_sleep_ms=0",
	}
	return cmd
}

// voiced runs a command to its end.
func (c *cluster) voiced(args ...string) string {
	c.t.Helper()
	out, err := c.command(c.database, args...).CombinedOutput()
	if err != nil {
		c.t.Fatalf("voiced %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

func (c *cluster) count(query string, args ...any) (n int) {
	c.t.Helper()
	must(c.t, c.sql.QueryRow(c.t.Context(), `SELECT count(*) FROM `+query, args...).Scan(&n))
	return n
}

// node is a `voiced serve` that keeps its address from one life to the next.
type node struct {
	cluster           *cluster
	address, database string

	mu     sync.Mutex
	cmd    *exec.Cmd
	logged bytes.Buffer
}

func (c *cluster) startNode(database string) *node {
	c.t.Helper()
	n := &node{cluster: c, address: freeAddress(c.t), database: database}
	c.t.Cleanup(func() {
		n.kill()
		if raced := n.said("DATA RACE") > 0; raced || c.t.Failed() {
			c.t.Errorf("the node at %s logged, at the end:\n%s", n.address, n.logged.Bytes()[max(0, n.logged.Len()-6000):])
		}
	})
	n.start()
	return n
}

// freeAddress is below the ports that outgoing connections get, so that it stays free between lives.
func freeAddress(t *testing.T) string {
	t.Helper()
	for range 100 {
		if l, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", 12000+rand.IntN(8000))); err == nil {
			must(t, l.Close())
			return l.Addr().String()
		}
	}
	t.Fatal("no free port")
	return ""
}

func (n *node) start() {
	t := n.cluster.t
	t.Helper()
	cmd, lives := n.cluster.command(n.database, "serve", "--listen", n.address), n.said(`"serving"`)
	cmd.Stderr = n
	must(t, cmd.Start())
	n.mu.Lock()
	n.cmd = cmd
	n.mu.Unlock()
	await(t, "the node serves", func() bool { return n.said(`"serving"`) > lives })
}

// kill is kill -9, and returns once the process has gone.
func (n *node) kill() {
	n.mu.Lock()
	cmd := n.cmd
	n.cmd = nil
	n.mu.Unlock()
	if cmd != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait() // which tells of the kill
	}
}

func (n *node) signal(s syscall.Signal) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if err := n.cmd.Process.Signal(s); err != nil {
		n.cluster.t.Error(err)
	}
}

func (n *node) Write(p []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.logged.Write(p)
}

func (n *node) said(text string) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return bytes.Count(n.logged.Bytes(), []byte(text))
}

// await polls for what another process does.
func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	for !done() {
		select {
		case <-ctx.Done():
			t.Fatalf("gave up waiting until %s", what)
		case <-time.After(40 * time.Millisecond):
		}
	}
}
