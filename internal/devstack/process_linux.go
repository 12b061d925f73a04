package devstack

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// childAttributes keeps Ctrl-C from the child, and has it shut down cleanly if we are killed.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGINT}
}

// inspect describes a process, unless it is gone or a zombie.
func inspect(pid int) (processInfo, bool) {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	stat := string(data) // "pid (name) state ...", where the name may hold anything.
	open, shut := strings.Index(stat, "("), strings.LastIndex(stat, ")")
	if err != nil || open < 0 || shut < open {
		return processInfo{}, false
	}
	const state, startTime = 0, 19
	fields := strings.Fields(stat[shut+1:])
	if len(fields) <= startTime || fields[state] == "Z" {
		return processInfo{}, false
	}
	started, err := strconv.ParseInt(fields[startTime], 10, 64)
	return processInfo{name: stat[open+1 : shut], started: started}, err == nil
}
