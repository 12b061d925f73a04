package devstack

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestRecoveryAfterTheParentIsKilled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for i, serversToo := range []bool{false, true} {
		old := startParent(t, dir)
		for _, pid := range []int{old.postgres, old.redis} {
			if group, err := syscall.Getpgid(pid); group != pid {
				t.Errorf("process %d is in group %d (%v), where Ctrl-C would reach it", pid, group, err)
			}
		}
		addOrder(t, old.url)
		if serversToo {
			must(t, syscall.Kill(old.postgres, syscall.SIGKILL))
			must(t, syscall.Kill(old.redis, syscall.SIGKILL))
		}
		old.kill()

		p, r := startPostgres(t, dir), startRedis(t, dir)
		wantOrders(t, p.URL(), i+1)
		must(t, ping(t, r.URL()))
		wantEnded(t, old.postgres, old.redis)
		must(t, p.Stop())
		must(t, r.Stop())
	}
}

// Where the system does not tell a child that its parent died, the server runs on with no owner.
func TestAnOrphanIsStopped(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	orphan := startPostgres(t, dir)
	addOrder(t, orphan.URL())
	child := orphan.process
	orphan.folder.release()
	orphan.process = nil
	must(t, syscall.Kill(child.pid(), syscall.SIGSTOP))

	wantOrders(t, startPostgres(t, dir).URL(), 1)
	<-child.done
}

func TestStaleProcessIDs(t *testing.T) {
	t.Parallel()
	p := startPostgres(t, t.TempDir())
	addOrder(t, p.URL())

	// As PostgreSQL's own user, since it ignores ids that belong to others.
	as, err := chooseAccount("/usr/bin/true", t.TempDir())
	must(t, err)
	bystander, err := startProcess(exec.Command("sleep", "600"), as)
	must(t, err)
	defer bystander.stop(syscall.SIGKILL)
	zombie := exec.Command("true")
	must(t, zombie.Start())
	defer func() { _ = zombie.Wait() }()

	for _, pid := range []int{bystander.pid(), zombie.Process.Pid} {
		must(t, p.Kill())
		must(t, os.WriteFile(clusterIn(p.dir).file(pidFile), fmt.Appendln(nil, pid), 0o644))
		must(t, os.WriteFile(filepath.Join(p.dir, runningLock), fmt.Appendln(nil, pid, 1), 0o600))
		must(t, p.Start(t.Context()))
		wantOrders(t, p.URL(), 1)
	}
	if _, ok := inspect(bystander.pid()); !ok {
		t.Error("a process that merely had the old id was ended")
	}
}

func TestAServerStartedByHandIsLeftAlone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	byHand := startPostgres(t, dir)
	addOrder(t, byHand.URL())
	// Without its locks, it is a server that voiced knows nothing of.
	must(t, os.Remove(filepath.Join(byHand.dir, ownerLock)))
	must(t, os.Remove(filepath.Join(byHand.dir, runningLock)))

	_, err := StartPostgres(t.Context(), dir, nil)
	wantError(t, err, "did not start")
	wantOrders(t, byHand.URL(), 1)
}

func TestAnInterruptedInitdbIsRedone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	draft := filepath.Join(dir, "postgres", "data.new")
	must(t, os.MkdirAll(filepath.Join(draft, "global"), 0o700))
	must(t, os.WriteFile(filepath.Join(draft, "PG_VERSION"), []byte("18\n"), 0o600))
	p := startPostgres(t, dir)
	addOrder(t, p.URL())
	wantOrders(t, p.URL(), 1)
}
