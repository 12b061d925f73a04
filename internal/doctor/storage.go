package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"

	"voiced/internal/store"
)

// database opens d.store, if the schema is one that it can read.
func (d *doctor) database(ctx context.Context) Result {
	const fix = "See that PostgreSQL is running, and that VOICED_DATABASE_URL has its host, user, password and database."
	if d.DatabaseURL == "" {
		return failed("VOICED_DATABASE_URL is not set", "Set it, or start `voiced dev`; name its folder with --data if that is not the default one.")
	}
	h, err := store.Examine(ctx, d.DatabaseURL)
	if err == nil && h.Schema == h.KnownSchema {
		d.store, err = store.OpenReadOnly(ctx, d.DatabaseURL)
	}
	if err != nil {
		return failed(d.cause(err), fix)
	}
	return judgeDatabase(h)
}

func judgeDatabase(h store.Health) Result {
	switch {
	case before(h.Version, 15, 0):
		return failed("PostgreSQL "+h.Version+" is too old", "Upgrade to 15 or later.")
	case h.Vector == "":
		return failed("PostgreSQL "+h.Version+" has no pgvector", "Install pgvector on its server, or use the pgvector/pgvector image.")
	case before(h.Vector, 0, 8):
		return failed("pgvector "+h.Vector+" is too old", "Install 0.8 or later, and run ALTER EXTENSION vector UPDATE.")
	case h.ReadOnly:
		return failed("it is read-only, so no order can be placed", "Point VOICED_DATABASE_URL at the primary, as a user who may write.")
	case h.Schema > h.KnownSchema:
		return failed(fmt.Sprintf("its schema is version %d, and this voiced knows only up to %d", h.Schema, h.KnownSchema), "Run the newer release that last used it.")
	case !h.Fsync:
		return failed("fsync is off, so a power cut can lose orders that callers were told are placed", "Set fsync = on in postgresql.conf, and reload PostgreSQL.")
	case !h.VectorOn && !h.Superuser:
		return warning("pgvector is not turned on, and this user may not be allowed to do that", "Run CREATE EXTENSION vector in the database as a superuser, and start `voiced serve`.")
	case h.Schema == 0:
		return warning("it has no tables yet", "Start `voiced serve`, which makes them. If it has run before, VOICED_DATABASE_URL names another database.")
	case h.Schema < h.KnownSchema:
		return warning(fmt.Sprintf("its schema is version %d, and this voiced has %d", h.Schema, h.KnownSchema), "Start this release's `voiced serve`, which brings it up to date.")
	}
	return ok(fmt.Sprintf("PostgreSQL %s, pgvector %s, schema %d, fsync on", h.Version, h.Vector, h.Schema))
}

// before reports whether a version such as 17.2 or 18beta1 is older than major.minor.
func before(version string, major, minor int) bool {
	var has [2]int
	_, _ = fmt.Sscanf(version, "%d.%d", &has[0], &has[1]) // What it cannot read stays zero.
	return has[0] < major || has[0] == major && has[1] < minor
}

func (d *doctor) redis(ctx context.Context) Report {
	one := func(name, setting, url string) func() Report {
		return func() Report {
			return Report{d.check(ctx, name, func(ctx context.Context) Result { return d.oneRedis(ctx, setting, url) })}
		}
	}
	parts := []func() Report{one("Redis", "VOICED_REDIS_URL", d.RedisURL)}
	for i, url := range d.RedlockURLs {
		if url = strings.TrimSpace(url); url != "" {
			parts = append(parts, one(fmt.Sprint("Redis for leases ", i+1), "VOICED_REDLOCK_URLS", url))
		}
	}
	return together(parts...)
}

// oneRedis never fails, since calls go on without Redis.
func (d *doctor) oneRedis(ctx context.Context, setting, url string) Result {
	if url == "" {
		return warning("there is none, so every turn reads the database", "Set "+setting+". Calls work without it, more slowly.")
	}
	options, err := redis.ParseURL(url)
	if err != nil { // which may quote the password
		return warning("its URL is not valid", "Write "+setting+" as redis://:password@host:6379/0, with signs in the password percent-encoded.")
	}
	options.ContextTimeoutEnabled, options.MaxRetries, options.DialerRetries, options.DisableIdentity, options.Protocol = true, -1, 1, true, 2
	options.ReadTimeout = d.Timeout
	client := redis.NewClient(options)
	defer client.Close()
	// A server that is full or read-only answers a PING. It refuses this, which sets nothing as the key is not there.
	if err := client.SetXX(ctx, "voiced:doctor", "", 0).Err(); err != nil {
		return warning(d.cause(err), "See that it is running and takes writes, and that "+setting+" has its address and password. Calls work without it, more slowly.")
	}
	return ok("it answers, and takes writes")
}
