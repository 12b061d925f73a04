package devstack

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// childAttributes keeps Ctrl-C from the child. If we are killed it runs on, until the next start stops it.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}

// inspect describes a process, unless it is gone or a zombie.
func inspect(pid int) (processInfo, bool) {
	const zombie = 5 // SZOMB in sys/proc.h
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if pid <= 0 || err != nil || info.Proc.P_stat == zombie {
		return processInfo{}, false
	}
	return processInfo{name: unix.ByteSliceToString(info.Proc.P_comm[:]), started: info.Proc.P_starttime.Nano()}, true
}
