package doctor

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

func withPassword(t *testing.T, raw, password string) string {
	u, err := url.Parse(raw)
	must(t, err)
	u.User = url.UserPassword(u.User.Username(), password)
	return u.String()
}

func TestTheDatabaseIsJudgedAndNotChanged(t *testing.T) {
	cfg := Config{Timeout: patience, Settings: app.Settings{DatabaseURL: testenv.Postgres(t)}}
	db := storetest.SQL(t, cfg.DatabaseURL)
	exec := func(sql string) {
		_, err := db.Exec(t.Context(), sql)
		must(t, err)
	}
	expect(t, examine(t, cfg), "database", Warning, "no tables yet")
	var made int
	must(t, db.QueryRow(t.Context(), `SELECT (SELECT count(*) FROM pg_tables WHERE schemaname = 'public') + (SELECT count(*) FROM pg_extension WHERE extname = 'vector')`).Scan(&made))
	if made != 0 {
		t.Errorf("it made %d tables or extensions", made)
	}

	storetest.Open(t, cfg.DatabaseURL)
	report := examine(t, cfg)
	expect(t, report, "database", OK, "fsync on")
	expect(t, report, "branches", Failed, "there is none")
	readOnly, err := store.OpenReadOnly(t.Context(), cfg.DatabaseURL)
	must(t, err)
	defer readOnly.Close()
	if err := readOnly.SaveBranch(t.Context(), branch.Branch{ID: "main"}); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a write through the doctor's store: %v", err)
	}

	exec(`INSERT INTO voiced_migrations (version_id, is_applied) VALUES (9999, true)`)
	expect(t, examine(t, cfg), "database", Failed, "version 9999")
	exec(`DELETE FROM voiced_migrations WHERE version_id > 8`)
	report = examine(t, cfg)
	expect(t, report, "database", Warning, "version 8,")
	expect(t, report, "branches", Skipped, "database")
	exec(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_read_only = on', current_database()); END $$`)
	expect(t, examine(t, cfg), "database", Failed, "read-only")

	cfg.DatabaseURL = withPassword(t, cfg.DatabaseURL, "hunter2")
	expect(t, examine(t, cfg), "database", Failed, "password authentication failed")
}

func TestServersThatWillNotDo(t *testing.T) {
	for words, spoil := range map[string]func(*store.Health){
		"14.9 is too old":  func(h *store.Health) { h.Version = "14.9" },
		"has no pgvector":  func(h *store.Health) { h.Vector = "" },
		"0.7.4 is too old": func(h *store.Health) { h.Vector = "0.7.4" },
		"fsync is off":     func(h *store.Health) { h.Fsync = false },
	} {
		h := store.Health{Version: "19beta1", Vector: "0.10.0", VectorOn: true, Schema: 3, KnownSchema: 3, Fsync: true}
		expect(t, Report{judgeDatabase(h)}, "", OK, "")
		spoil(&h)
		expect(t, Report{judgeDatabase(h)}, "", Failed, words)
	}
}

func TestRedisInTroubleIsAWarning(t *testing.T) {
	server := testenv.OwnRedis(t)
	cfg := Config{Timeout: patience, Settings: app.Settings{RedisURL: server.URL(), RedlockURLs: []string{withPassword(t, server.URL(), "hunter2")}}}
	report := examine(t, cfg)
	expect(t, report, "Redis", OK, "takes writes")
	expect(t, report, "Redis for leases 1", Warning, "WRONGPASS")

	options, err := redis.ParseURL(server.URL())
	must(t, err)
	client := redis.NewClient(options)
	defer client.Close()
	if keys, err := client.DBSize(t.Context()).Result(); keys != 0 || err != nil {
		t.Errorf("it left %d keys (%v)", keys, err)
	}
	must(t, client.ConfigSet(t.Context(), "maxmemory", "1").Err())
	expect(t, examine(t, cfg), "Redis", Warning, "OOM")
	must(t, server.Stop())
	expect(t, examine(t, cfg), "Redis", Warning, "nothing listens")
}

func TestEachVoiceAndRecogniserIsTried(t *testing.T) {
	cfg := Config{Timeout: patience, Settings: speaking(t, strings.Clone)}
	cfg.TTSFallbackURL, cfg.STTFallbackURL, cfg.STTFallbackKey = cfg.TTSURL, cfg.STTURL, cfg.STTKey
	report := examine(t, cfg)
	expect(t, report, "second voice", OK, "")
	expect(t, report, "second recogniser", OK, "chicken and rice")

	cfg.TTSFallbackURL, cfg.STTFallbackKey = speaking(t, func(string) string { return "pollo con arroz" }).TTSURL, "hunter2"
	report = examine(t, cfg)
	expect(t, report, "recogniser", Failed, `the second voice said`)
	expect(t, report, "second recogniser", Failed, "key was not accepted")

	cfg.TTSFallbackURL = speaking(t, func(string) string { return "" }).TTSURL
	cfg.TTSURL = "ws" + serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.URL.RawQuery, http.StatusPaymentRequired)
	})[4:] + "?token=hunter2"
	report = examine(t, cfg)
	expect(t, report, "voice", Failed, "out of credit")
	expect(t, report, "second voice", Failed, "")
	expect(t, report, "recogniser", Skipped, "no voice")
	expect(t, report, "second recogniser", Failed, "key was not accepted")
}

func TestTheLanguageModelIsTried(t *testing.T) {
	cfg := Config{Timeout: patience}
	cfg.LLMModel, cfg.LLMKey, cfg.LLMURL = "small", "right", serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		switch r.Header.Get("Authorization") {
		case "Bearer right":
			_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"{\"intents\":[]}"}}]}`)
		case "Bearer silent":
			<-r.Context().Done()
		default:
			http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
		}
	})
	expect(t, examine(t, cfg), "language model", OK, "answered")
	cfg.LLMTimeout = time.Nanosecond
	expect(t, examine(t, cfg), "language model", Warning, "VOICED_LLM_TIMEOUT")
	cfg.LLMKey = "hunter2"
	expect(t, examine(t, cfg), "language model", Failed, "key was not accepted")
	cfg.LLMKey, cfg.Timeout = "silent", 10*time.Millisecond
	expect(t, examine(t, cfg), "language model", Failed, "in time")
}
