package testenv_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/redis/go-redis/v9"
	"go.uber.org/goleak"

	"voiced/internal/testenv"
)

func TestEachTestGetsAnEmptyDatabaseThatIsThenDropped(t *testing.T) {
	defer goleak.VerifyNone(t)
	var url string
	for range 2 {
		t.Run("create", func(t *testing.T) {
			url = testenv.Postgres(t)
			conn, err := pgx.Connect(t.Context(), url) // Left open: that must not block the drop.
			if err != nil {
				t.Fatal(err)
			}
			if _, err := conn.Exec(t.Context(), "CREATE EXTENSION vector; CREATE TABLE dish (v halfvec(2))"); err != nil {
				t.Fatal(err)
			}
		})
	}
	const noSuchDatabase = "3D000"
	_, err := pgx.Connect(t.Context(), url)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != noSuchDatabase {
		t.Errorf("connecting after the test: %v, want no such database", err)
	}
}

func TestEachTestGetsAnEmptyRedis(t *testing.T) {
	for range 2 {
		options, err := redis.ParseURL(testenv.Redis(t))
		if err != nil {
			t.Fatal(err)
		}
		client := redis.NewClient(options)
		if n, err := client.Incr(t.Context(), "visits").Result(); n != 1 || err != nil {
			t.Errorf("visits = %d, %v; want 1", n, err)
		}
		_ = client.Close()
	}
}

// TestChild is the test that the tests below run in another process.
func TestChild(t *testing.T) {
	switch os.Getenv("TESTENV_CHILD") {
	case "crash":
		fmt.Println(testenv.Postgres(t))
		os.Exit(3)
	case "browser":
		fmt.Println("found", testenv.Chromium(t))
	}
}

func runChild(env ...string) string {
	cmd := exec.Command(os.Args[0], "-test.run=^TestChild$", "-test.v")
	cmd.Env = append(append(os.Environ(), "GORACE=atexit_sleep_ms=0"), env...)
	out, _ := cmd.CombinedOutput() // Callers judge it by what it printed.
	return string(out)
}

func TestNothingIsLeftAfterTestsCrash(t *testing.T) {
	tmp := t.TempDir()
	out := runChild("TESTENV_CHILD=crash", "TMPDIR="+tmp)
	if !strings.Contains(out, "postgres://") {
		t.Fatalf("the child got no database:\n%s", out)
	}
	if left, err := os.ReadDir(tmp); len(left) > 0 || err != nil {
		t.Errorf("left on disk: %v, %v", left, err)
	}
}

func TestAMissingBrowserSkipsExceptInCI(t *testing.T) {
	if apps, _ := filepath.Glob("/Applications/*Chrom*.app"); len(apps) > 0 {
		t.Skip("a browser in /Applications cannot be hidden")
	}
	for _, c := range []struct{ ci, setting, want string }{
		{"", "", "--- SKIP"},
		{"true", "", "--- FAIL"},
		{"", "/no/such/browser", "--- FAIL"},
		{"true", "/bin/sh", "found /bin/sh"},
	} {
		out := runChild("TESTENV_CHILD=browser", "PATH="+t.TempDir(), "CI="+c.ci, "VOICED_CHROMIUM="+c.setting)
		if !strings.Contains(out, c.want) {
			t.Errorf("CI=%q VOICED_CHROMIUM=%q: want %q in\n%s", c.ci, c.setting, c.want, out)
		}
	}
}
