package testenv

import (
	"os"
	"os/exec"
	"strconv"
	"testing"
)

var browsers = []string{
	"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
	"/Applications/Chromium.app/Contents/MacOS/Chromium",
	"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
}

// Chromium returns the path of Chromium or Chrome: VOICED_CHROMIUM, or the first on the PATH.
// With none the test is skipped, or fails if CI is true.
func Chromium(t testing.TB) string {
	t.Helper()
	if name := os.Getenv("VOICED_CHROMIUM"); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			t.Fatalf("VOICED_CHROMIUM: %v", err)
		}
		return path
	}
	for _, name := range browsers {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const advice = "this test needs Chromium or Chrome: install one (on Debian, `apt-get install chromium`), or set VOICED_CHROMIUM to its path"
	if ci, _ := strconv.ParseBool(os.Getenv("CI")); ci {
		t.Fatal(advice)
	}
	t.Skip(advice)
	return ""
}
