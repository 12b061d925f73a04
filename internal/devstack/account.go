package devstack

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
)

// An account is who a child runs as. The zero value is this process's user.
type account struct {
	way      string
	uid, gid int                              // Who must own its files, as this process sees them.
	outsider bool                             // It can enter only folders that are open to other users.
	assume   func(*syscall.SysProcAttr) error // Called on the thread that will fork.
}

// rootAccounts lists the ways for root to start PostgreSQL, best first. Tests replace it to try each.
var rootAccounts = func(uid, gid int) []account {
	return append(privilegedAccounts(uid, gid), account{
		way: "as the user nobody", uid: uid, gid: gid, outsider: true,
		assume: func(attr *syscall.SysProcAttr) error {
			attr.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
			return nil
		},
	})
}

// chooseAccount returns an account that can run server and enter dir. PostgreSQL refuses to run as root,
// while root's files are often out of every other user's reach; which way round that works depends on the sandbox.
func chooseAccount(server, dir string) (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return account{}, fmt.Errorf("it will not run as root, and there is no user to run it as: %w", err)
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return account{}, err
	}
	var refusals error
	for _, as := range rootAccounts(uid, gid) {
		err := as.try(server, dir)
		if err == nil {
			return as, nil
		}
		refusals = errors.Join(refusals, fmt.Errorf("  %s: %w", as.way, err))
	}
	return account{}, fmt.Errorf("it will not run as root. Run voiced as another user, or put --data and "+
		"VOICED_CACHE_DIR in folders that the user nobody may enter. Tried:\n%w", refusals)
}

func (a account) try(server, dir string) error {
	mode := os.FileMode(0o700)
	if a.outsider {
		mode = 0o711
	}
	if err := os.Chmod(dir, mode); err != nil { // This folder is ours; those above it are left alone.
		return err
	}
	var complaint bytes.Buffer
	cmd := exec.Command("/bin/sh", "-c", `cd "$1" && exec "$2" --version`, "sh", dir, server)
	cmd.Dir, cmd.Stderr = "/", &complaint
	p, err := startProcess(cmd, a)
	if err != nil {
		return err
	}
	<-p.done
	if !cmd.ProcessState.Success() {
		return fmt.Errorf("%s: %s", cmd.ProcessState, bytes.TrimSpace(complaint.Bytes()))
	}
	return nil
}

// own gives the account a tree, which an earlier run may have made under another account.
func (a account) own(root string) error {
	if a.assume == nil {
		return nil
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if ownerOf(info) == a.uid {
			return nil
		}
		return os.Lchown(path, a.uid, a.gid)
	})
}
