package programs

import (
	"context"
	"io"
	"os/exec"
	"regexp"
)

var (
	redisBuild   = build{title: "Redis 8.8.0", folder: "redis-8.8.0", specs: []string{"redis-server==8.8.0"}, file: "bin/redis-server"}
	oldestRedis  = version{7, 0}
	redisVersion = regexp.MustCompile(`\bv=(\d+)\.(\d+)`)
)

// Redis finds Redis or Valkey 7 or later, or installs Redis, and returns the server's path.
func Redis(ctx context.Context, progress io.Writer) (string, error) {
	if path := redisBuild.installed(); path != "" {
		return path, nil
	}
	for _, name := range []string{"redis-server", "valkey-server"} {
		path, err := exec.LookPath(name)
		if err == nil && findVersion(redisVersion, ask(ctx, path, "--version")).atLeast(oldestRedis) {
			return path, nil
		}
	}
	return redisBuild.ensure(ctx, progress)
}
