package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"voiced/internal/load"
)

// tick is the unit of times in /proc.
const tick = 10 * time.Millisecond

// treeUsage reads a process and its descendants, which are its stores, on Linux. The time includes
// that of children that have ended. The memory is what is resident and private,
// and so leaves out programs' code and PostgreSQL's fixed shared buffers.
func treeUsage(pid int) (u load.Usage, err error) {
	dir := fmt.Sprintf("/proc/%d", pid)
	stat, err := os.ReadFile(dir + "/stat")
	if err != nil {
		return u, err
	}
	// After the name in brackets, fields 12 to 15 are its own and its ended children's user and system times.
	for _, field := range strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))[11:15] {
		ticks, _ := strconv.Atoi(field) // the kernel writes numbers
		u.CPU += time.Duration(ticks) * tick
	}
	var size, resident, shared int64
	if statm, err := os.ReadFile(dir + "/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &size, &resident, &shared)
	}
	u.Bytes = (resident - shared) * int64(os.Getpagesize())

	lists, _ := filepath.Glob(dir + "/task/*/children") // the pattern is good
	for _, list := range lists {
		children, _ := os.ReadFile(list) // a thread or a child may end at any time
		for field := range strings.FieldsSeq(string(children)) {
			child, _ := strconv.Atoi(field)
			used, _ := treeUsage(child)
			u.CPU, u.StoreBytes = u.CPU+used.CPU, u.StoreBytes+used.Bytes+used.StoreBytes
		}
	}
	return u, nil
}
