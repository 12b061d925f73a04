package testenv

import (
	"net"
	"os"
	"os/exec"
	"strconv"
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
// program that cannot choose its own.
func FreePort(t testing.TB) string {
	t.Helper()
	for {
		tcp, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		udp, err := net.ListenPacket("udp", tcp.Addr().String())
		if _ = tcp.Close(); err == nil {
			_ = udp.Close()
			return strconv.Itoa(tcp.Addr().(*net.TCPAddr).Port)
		}
	}
}
