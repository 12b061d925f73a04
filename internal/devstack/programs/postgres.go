package programs

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	pinnedPostgres = 18
	oldestPostgres = 15
)

var (
	postgresBuild = build{
		title:  "PostgreSQL 18.6 with pgvector 0.8.1",
		folder: "postgresql-18.6-pgvector-0.8.1",
		specs:  []string{"postgresql==18.6", "pgvector==0.8.1"},
		file:   "bin/postgres",
	}
	oldestVector    = version{0, 8}
	postgresVersion = regexp.MustCompile(`\(PostgreSQL\) (\d+)\.(\d+)`)
	vectorVersion   = regexp.MustCompile(`(?m)^\s*default_version\s*=\s*'(\d+)\.(\d+)`)

	// Packagers keep the server off the PATH, so that several versions can be installed.
	postgresDirs = []string{
		"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/usr/local/pgsql/bin",
		"/opt/homebrew/opt/postgresql@*/bin", "/usr/local/opt/postgresql@*/bin",
		"/Applications/Postgres.app/Contents/Versions/*/bin",
	}
)

// PostgresPrograms is a PostgreSQL installation that has pgvector.
type PostgresPrograms struct {
	Bin   string // The folder of postgres and initdb.
	Major int
}

// Postgres finds PostgreSQL 15 or later with pgvector 0.8 or later, or installs them.
// A major version other than 0 accepts only that version, as existing data does.
func Postgres(ctx context.Context, major int, progress io.Writer) (PostgresPrograms, error) {
	pinnedFits := major == 0 || major == pinnedPostgres
	if !pinnedFits || postgresBuild.installed() == "" {
		if found, ok := findPostgres(ctx, major); ok {
			return found, nil
		}
	}
	if !pinnedFits {
		return PostgresPrograms{}, fmt.Errorf("found no PostgreSQL %d with pgvector 0.8 or later (voiced needs %d or later, and installs only %d)",
			major, oldestPostgres, pinnedPostgres)
	}
	server, err := postgresBuild.ensure(ctx, progress)
	if err != nil {
		return PostgresPrograms{}, err
	}
	return PostgresPrograms{Bin: filepath.Dir(server), Major: pinnedPostgres}, nil
}

func findPostgres(ctx context.Context, major int) (PostgresPrograms, bool) {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range postgresDirs {
		matches, _ := filepath.Glob(pattern) // The patterns are well formed.
		dirs = append(dirs, matches...)
	}
	for _, dir := range dirs {
		server, err := filepath.EvalSymlinks(filepath.Join(dir, "postgres"))
		if err != nil || !filepath.IsAbs(server) {
			continue
		}
		bin := filepath.Dir(server)
		if !isFile(filepath.Join(bin, "initdb")) {
			continue
		}
		found := findVersion(postgresVersion, ask(ctx, server, "--version")).major
		if found >= oldestPostgres && (major == 0 || found == major) && hasVector(ctx, bin) {
			return PostgresPrograms{Bin: bin, Major: found}, true
		}
	}
	return PostgresPrograms{}, false
}

func hasVector(ctx context.Context, bin string) bool {
	share := strings.TrimSpace(ask(ctx, filepath.Join(bin, "pg_config"), "--sharedir"))
	if share == "" {
		return false
	}
	control, err := os.ReadFile(filepath.Join(share, "extension", "vector.control"))
	return err == nil && findVersion(vectorVersion, string(control)).atLeast(oldestVector)
}
