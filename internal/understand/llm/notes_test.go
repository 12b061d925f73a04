package llm_test

import (
	"encoding/json"
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/internal/understand/llm"
	"voiced/menu"
)

func TestAModelsNoteMustBeFoodThatTheCallerNamed(t *testing.T) {
	m, err := menu.Parse([]byte(`{"notes": true, "items": [{"sku": "K", "name": "korma", "base_price": 8}]}`))
	if err != nil {
		t.Fatal(err)
	}
	agent := dialog.NewAgent(m)
	for note, want := range map[string]string{"no onions": `1 K ["no onions"]`, "no garlic": "1 K", "no onions for Priya": "1 K"} {
		server := httptest.NewServer(&endpoint{
			reply: says(strings.Replace(adds("K", 1), `"notes":[]`, `"notes":["`+note+`"]`, 1)), prompts: make(chan string, 10),
		})
		t.Cleanup(server.Close)
		client, err := llm.New(llm.Config{URL: server.URL, Key: "key", Model: "m", Timeout: time.Minute, Log: slog.New(slog.DiscardHandler)})
		if err != nil {
			t.Fatal(err)
		}
		call, err := eval.Begin(t.Context(), agent, "", nil, client.ForCall(m, agent.Index()))
		if err != nil {
			t.Fatal(err)
		}
		cart, _ := say(t, call, "a korma, and Priya abhors onions")
		if log, _ := json.Marshal(call.Records); cart != want || strings.Contains(string(log), "Priya") {
			t.Errorf("the note %q gave %s, and the log %s", note, cart, log)
		}
	}
}
