package main

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

func TestStaffCommands(t *testing.T) {
	dir, db := folder(t), testenv.Postgres(t)
	pos := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer pos.Close()
	const key = " --secret-key a-key-that-is-only-for-tests"
	for _, step := range []struct {
		args, want string
		status     int
	}{
		{"menu import menu.json", "1 items", 0},
		{"branch set --approval-over 20", "approval-over 20.00", 0},
		{"branch set --approval-over 20 --manager system", "kept for voiced", 1},
		{"branch set --approval-over 20.5 --manager ana,ben --special soup,hot --hours sat,sun;9:00-1:00 --as ana", "approval-over 20.50 manager ana,ben", 0},
		{"branch set --wait-minutes 25", "hours sat-sun 09:00-01:00 wait-minutes 25", 0},
		{"branch show", "special soup,hot", 0},
		{"branch set --special= --hours=", "hours always", 0},
		{"branch show --branch nowhere", "no such branch", 1},
		{"branch set --record --transcript-days 7", "record true transcript-days 7", 0},
		{"branch set --no-record", "record false transcript-days 7", 0},
		{"person invite --public-url https://orders.example/", "https://orders.example/join?code=", 0},
		{"person invite --branch nowhere", "no such branch", 1},
		{"person reset ana@example.com", "no such person", 1},
		{"stock SCONE 0 --for 2h", "SCONE sold out", 0},
		{"stock BUN 3", "no such item", 1},
		{"stock SCONE unlimited", "ENTRY", 0},
		{"receiver add pos " + pos.URL, "VOICED_SECRET_KEY is not set", 1},
		{"receiver add pos " + pos.URL + "/hidden --deduplicates" + key, "whsec_", 0},
		{"receiver add pos " + pos.URL + key, "already has", 1},
		{"receiver list", "pos webhook " + pos.Listener.Addr().String() + " yes no 10 5 min", 0},
		{"receiver test pos" + key, "VOICED_ALLOW_PRIVATE", 1},
		{"receiver test pos --allow-private 127.0.0.1" + key, "accepted", 0},
		{"receiver set pos --secret whsec_short" + key, "whsec_", 1},
		{"receiver set pos --option a=b --secret whsec_" + strings.Repeat("A", 32) + key, "not both", 1},
		{"receiver set pos --secret whsec_" + strings.Repeat("A", 32) + key, "Changed the secret", 0},
		{"receiver remove pos", "Nothing more", 0},
		{"task approve 1 --as ana", "no such task", 1},
	} {
		stdout, stderr, status := voiced(t, dir, append(strings.Fields(step.args), "--database-url", db)...)
		if said := strings.Join(strings.Fields(stdout+stderr), " "); status != step.status || !strings.Contains(said, step.want) || strings.Contains(said, "hidden") {
			t.Errorf("%s exited %d with %q, want %d and %q", step.args, status, said, step.status, step.want)
		}
	}

	s := storetest.Open(t, db)
	if b, err := s.Branch(t.Context(), "demo"); err != nil || len(b.Specials) != 0 || b.WaitMinutes != 25 {
		t.Errorf("the branch is %+v, %v, want its special cleared and its wait kept", b, err)
	}
	actions, err := s.Actions(t.Context(), "demo")
	var got []string
	for _, a := range slices.Backward(actions) {
		got = append(got, a.Actor+":"+a.Action)
	}
	const want = "cli:set_branch ana:set_branch cli:set_branch cli:set_branch cli:set_branch cli:set_branch cli:invite cli:set_stock cli:clear_stock cli:add_receiver cli:test_receiver cli:test_receiver cli:change_receiver cli:remove_receiver"
	if err != nil || strings.Join(got, " ") != want {
		t.Errorf("the log has %q, %v, want %s", got, err, want)
	}
}
