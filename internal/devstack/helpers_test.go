package devstack

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
)

// TestMain doubles as a parent process for the tests to kill.
func TestMain(m *testing.M) {
	if dir := os.Getenv("DEVSTACK_PARENT"); dir != "" {
		if err := runParent(dir); err != nil {
			fmt.Println(err)
		}
		return
	}
	m.Run()
}

func runParent(dir string) error {
	unlock, err := Lock(dir)
	if err != nil {
		return err
	}
	defer unlock()
	p, err := StartPostgres(context.Background(), dir, os.Stderr)
	if err != nil {
		return err
	}
	r, err := StartRedis(context.Background(), dir, os.Stderr)
	if err != nil {
		return err
	}
	fmt.Println(p.URL(), p.PID(), r.PID())
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

type parent struct {
	cmd             *exec.Cmd
	url             string
	postgres, redis int
}

func startParent(t *testing.T, dir string) parent {
	t.Helper()
	p := parent{cmd: exec.Command(os.Args[0])}
	p.cmd.Env = append(os.Environ(), "DEVSTACK_PARENT="+dir)
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, err := p.cmd.StdinPipe()
	must(t, err)
	out, err := p.cmd.StdoutPipe()
	must(t, err)
	must(t, p.cmd.Start())
	t.Cleanup(p.kill)
	line, _ := bufio.NewReader(out).ReadString('\n')
	if _, err := fmt.Sscan(line, &p.url, &p.postgres, &p.redis); err != nil {
		t.Fatalf("the parent said %q", line)
	}
	return p
}

func (p parent) kill() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want one with %q", err, words)
	}
}

func wantEnded(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		if p, ok := inspect(pid); ok {
			t.Errorf("%s (%d) is still running", p.name, pid)
		}
	}
}

func startPostgres(t testing.TB, dir string) *Postgres {
	t.Helper()
	p, err := StartPostgres(t.Context(), dir, os.Stderr)
	must(t, err)
	t.Cleanup(func() { must(t, p.Stop()) })
	return p
}

func startRedis(t *testing.T, dir string) *Redis {
	t.Helper()
	r, err := StartRedis(t.Context(), dir, os.Stderr)
	must(t, err)
	t.Cleanup(func() { must(t, r.Stop()) })
	return r
}

// query runs statements, and returns the first value of the last one's result, if it has one.
func query(t *testing.T, url, sql string) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	must(t, err)
	if rows := results[len(results)-1].Rows; len(rows) > 0 {
		return string(rows[0][0])
	}
	return ""
}

func addOrder(t *testing.T, url string) {
	t.Helper()
	query(t, url, "CREATE TABLE IF NOT EXISTS orders (); INSERT INTO orders DEFAULT VALUES")
}

func wantOrders(t *testing.T, url string, want int) {
	t.Helper()
	if got := query(t, url, "SELECT count(*) FROM orders"); got != fmt.Sprint(want) {
		t.Errorf("%s orders, want %d", got, want)
	}
}

func ping(t *testing.T, url string) error {
	t.Helper()
	options, err := redis.ParseURL(url)
	must(t, err)
	client := redis.NewClient(options)
	defer client.Close()
	return client.Ping(t.Context()).Err()
}
