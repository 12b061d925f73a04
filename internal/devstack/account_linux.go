package devstack

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// secureNoSetuidFixup is SECBIT_NO_SETUID_FIXUP. Without it access(2), which PostgreSQL uses, ignores capabilities.
const secureNoSetuidFixup = 1 << 2

// privilegedAccounts are ways to have another user's id and still reach root's files.
func privilegedAccounts(uid, gid int) []account {
	return []account{
		{
			// Root under another name, with no capabilities. Its files stay root's.
			way: "in a user namespace", uid: 0, gid: os.Getegid(),
			assume: func(attr *syscall.SysProcAttr) error {
				attr.Cloneflags = syscall.CLONE_NEWUSER
				attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: 0, Size: 1}}
				attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: os.Getegid(), Size: 1}}
				return nil
			},
		},
		{
			// Docker refuses user namespaces by default, but grants the capabilities that this takes.
			way: "as the user nobody with CAP_DAC_OVERRIDE", uid: uid, gid: gid,
			assume: func(attr *syscall.SysProcAttr) error {
				attr.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
				attr.AmbientCaps = []uintptr{unix.CAP_DAC_OVERRIDE}
				return os.NewSyscallError("prctl", unix.Prctl(unix.PR_SET_SECUREBITS, secureNoSetuidFixup, 0, 0, 0))
			},
		},
	}
}
