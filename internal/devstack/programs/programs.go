// Package programs finds the outside programs that voiced runs locally: PostgreSQL with pgvector, Redis,
// ONNX Runtime and a phonemiser.
//
// A program that is on the machine is used if it fits. Otherwise a pinned conda-forge build is installed into
// the cache folder, once, by micromamba, mamba or conda. After that neither the installer nor the network is needed.
// Every function is safe to call from several processes at once, and accepts a nil progress writer.
package programs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"
)

// CacheDir returns the absolute path of the folder for downloads: VOICED_CACHE_DIR, or "voiced" in the user's
// cache folder. It need not exist yet.
func CacheDir() (string, error) {
	if dir := os.Getenv("VOICED_CACHE_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder (%w): set VOICED_CACHE_DIR", err)
	}
	return filepath.Abs(filepath.Join(dir, "voiced"))
}

type version struct{ major, minor int }

func (v version) atLeast(o version) bool {
	return v.major > o.major || v.major == o.major && v.minor >= o.minor
}

// findVersion reads the major and minor numbers that pattern captures. No match is version 0.0, which fits nothing.
func findVersion(pattern *regexp.Regexp, text string) version {
	m := pattern.FindStringSubmatch(text)
	if m == nil {
		return version{}
	}
	major, _ := strconv.Atoi(m[1])
	minor, _ := strconv.Atoi(m[2])
	return version{major, minor}
}

// ask returns what a program prints, or "" if it does not run.
func ask(ctx context.Context, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(out)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
