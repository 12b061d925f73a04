package testenv

import (
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"testing"
)

// Program returns the path of a program that comes in a Debian package.
// Without it the test is skipped, or fails if CI is true.
func Program(t testing.TB, name, debianPackage string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		advice := "this test needs " + name + ": on Debian, `apt-get install " + debianPackage + "`"
		if ci, _ := strconv.ParseBool(os.Getenv("CI")); ci {
			t.Fatal(advice)
		}
		t.Skip(advice)
	}
	return path
}

// FreePort returns a port of 127.0.0.1 that is free for both TCP and UDP, for a
// program that cannot choose its own. The next one is free too, since SIP
// programs take it for TLS. Both lie below the ports that the kernel hands to
// outgoing connections, any of which could take them first.
func FreePort(t testing.TB) string {
	t.Helper()
	const from, to = 6100, 9000
	for range 100 {
		port := from + 2*rand.IntN((to-from)/2)
		if _, given := givenPorts.LoadOrStore(port, true); !given && free(port) && free(port+1) {
			return strconv.Itoa(port)
		}
	}
	t.Fatalf("no port from %d to %d is free", from, to)
	return ""
}

var givenPorts sync.Map

func free(port int) bool {
	address := "127.0.0.1:" + strconv.Itoa(port)
	tcp, err := net.Listen("tcp", address)
	if err != nil {
		return false
	}
	defer func() { _ = tcp.Close() }()
	udp, err := net.ListenPacket("udp", address)
	return err == nil && udp.Close() == nil
}
