package devstack

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestRootFallsBackWhenANamespaceIsRefused(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root changes account")
	}
	all := rootAccounts
	t.Cleanup(func() { rootAccounts = all })
	refuse := func(ways int) {
		rootAccounts = func(uid, gid int) []account {
			accounts := all(uid, gid)
			for i := range ways {
				accounts[i].assume = func(*syscall.SysProcAttr) error { return errors.New("refused") }
			}
			return accounts
		}
	}
	closed := t.TempDir()
	must(t, os.Chmod(closed, 0o700))

	// One database is made without a namespace, then moves between the accounts.
	for i, ways := range []int{1, 0, 1} {
		refuse(ways)
		p := startPostgres(t, closed)
		addOrder(t, p.URL())
		must(t, p.Kill())
		must(t, p.Start(t.Context()))
		wantOrders(t, p.URL(), i+1)
		must(t, p.Stop())
	}

	refuse(2)
	_, err := StartPostgres(t.Context(), closed, nil)
	wantError(t, err, "folders that the user nobody may enter")

	info, err := os.Stat(closed)
	must(t, err)
	if info.Mode().Perm() != 0o700 {
		t.Errorf("the data folder was opened to %v", info.Mode())
	}
}

func TestRootLeavesAnotherUsersDatabaseAlone(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root could take it over")
	}
	dir := t.TempDir()
	theirs := filepath.Join(dir, "postgres")
	must(t, os.Mkdir(theirs, 0o700))
	must(t, os.Chown(theirs, 1000, 1000))
	_, err := StartPostgres(t.Context(), dir, nil)
	wantError(t, err, "belongs to user 1000")
	if left, _ := os.ReadDir(theirs); len(left) > 0 {
		t.Errorf("root left %v", left)
	}
}
