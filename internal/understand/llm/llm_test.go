package llm_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"voiced/internal/demo"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/internal/understand/llm"
	"voiced/order"
)

// endpoint stands in for a hosted model, and refuses what OpenAI documents that it would.
type endpoint struct {
	reply    http.HandlerFunc
	requests atomic.Int32
	prompts  chan string
	schema   atomic.Pointer[any]
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Model     string
		MaxTokens int `json:"max_completion_tokens"`
		Messages  []struct{ Role, Content string }
		Format    struct {
			Type   string
			Schema struct {
				Name   string
				Strict bool
				Schema any
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(&body); {
	case r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions":
		http.NotFound(w, r)
	case r.Header.Get("Authorization") != "Bearer key":
		w.WriteHeader(http.StatusUnauthorized)
	case err != nil || body.Model != "m" || body.Format.Type != "json_schema" || !body.Format.Schema.Strict || !isStrict(body.Format.Schema.Schema, 0):
		w.WriteHeader(http.StatusBadRequest)
	default:
		e.requests.Add(1)
		e.schema.Store(&body.Format.Schema.Schema)
		e.prompts <- body.Messages[len(body.Messages)-1].Content
		e.reply(w, r)
	}
}

func isStrict(schema any, depth int) bool {
	s, _ := schema.(map[string]any)
	var below []any
	for keyword, value := range s {
		switch keyword {
		case "type", "enum", "maxItems", "required", "additionalProperties":
		case "items":
			below = append(below, value)
		case "anyOf":
			below = append(below, value.([]any)...)
		case "properties":
			fields, required := value.(map[string]any), s["required"].([]any)
			if len(fields) != len(required) || s["additionalProperties"] != false {
				return false
			}
			below, depth = slices.AppendSeq(below, maps.Values(fields)), depth+1
		default:
			return false
		}
	}
	return s != nil && depth <= 10 && !slices.ContainsFunc(below, func(b any) bool { return !isStrict(b, depth) })
}

func finishes(reason string, message map[string]any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"finish_reason": reason, "message": message}}})
	}
}

func says(content string) http.HandlerFunc {
	return finishes("stop", map[string]any{"content": content, "refusal": nil})
}

func adds(sku string, quantity int) string {
	return fmt.Sprintf(`{"intents":[{"kind":"edit","target":null,"words":null,"lines":[{"sku":%q,"quantity":%d,"modifiers":[],"notes":[]}]}]}`, sku, quantity)
}

var agent = dialog.NewAgent(demo.Menu())

func dial(t *testing.T, reply http.HandlerFunc, cfg llm.Config, start *eval.Start) (*eval.Rehearsal, *endpoint) {
	t.Helper()
	e := &endpoint{reply: reply, prompts: make(chan string, 10)}
	server := httptest.NewServer(e)
	t.Cleanup(server.Close)
	cfg.URL, cfg.Key, cfg.Model, cfg.Timeout, cfg.Log = server.URL, "key", "m", cmp.Or(cfg.Timeout, time.Minute), slog.New(slog.DiscardHandler)
	client, err := llm.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	call, err := eval.Begin(t.Context(), agent, "", start, client.ForCall(agent.Menu(), agent.Index()))
	if err != nil {
		t.Fatal(err)
	}
	return call, e
}

// say takes a turn, and returns the cart and what the log says of the model.
func say(t *testing.T, call *eval.Rehearsal, words string) (string, order.ModelResult) {
	t.Helper()
	if err := call.Say(t.Context(), words); err != nil {
		t.Fatal(err)
	}
	return eval.Describe(call.State().Cart.Lines()), call.Records[len(call.Records)-1].Input.Model
}

const vague = "I'd like that gooey walnut square"

func TestOnlyAnUnsettledTurnIsSent(t *testing.T) {
	call, e := dial(t, says(adds("BROWNIE", 1)), llm.Config{}, nil)
	if _, model := say(t, call, "a BLT"); model.Name != "" || e.requests.Load() != 0 {
		t.Errorf("a plain order went to the model: %+v", model)
	}
	if cart, model := say(t, call, vague); cart != "1 BLT + 1 BROWNIE" || model != (order.ModelResult{Name: "m"}) || call.Reply.Unsure {
		t.Fatalf("got %s, %+v, %q", cart, model, call.Reply.Text())
	}
	if prompt := <-e.prompts; !strings.Contains(prompt, "BROWNIE") || strings.Contains(prompt, "HAWAIIAN") || strings.Contains(prompt, "3.75") {
		t.Errorf("the prompt is not just the candidates:\n%s", prompt)
	}

	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:intents", *e.schema.Load()); err != nil {
		t.Fatal(err)
	}
	for content, valid := range map[string]bool{adds("BLT", 1): true, strings.Replace(adds("BLT", 1), "edit", "yes", 1): false} {
		document, _ := jsonschema.UnmarshalJSON(strings.NewReader(content))
		if err := compiler.MustCompile("urn:intents").Validate(document); (err == nil) != valid {
			t.Errorf("the schema judged %s: %v", content, err)
		}
	}
}

func TestAfterAFailureTheCallerIsAsked(t *testing.T) {
	for name, c := range map[string]struct {
		reply   http.HandlerFunc
		failure string
	}{
		"a refusal":       {finishes("stop", map[string]any{"content": nil, "refusal": "No."}), "refused"},
		"a filter":        {finishes("content_filter", nil), "refused"},
		"the token limit": {finishes("length", map[string]any{"content": adds("BROWNIE", 1)}), "cut_off"},
		"cut-off JSON":    {says(adds("BROWNIE", 1)[:40]), "malformed"},
		"a yes":           {says(`{"intents":[{"kind":"yes"}]}`), "unusable"},
		"nothing":         {says(`{"intents":[]}`), ""},
		"an invented SKU": {says(adds("WALNUT_SQUARE", 1)), ""},
		"too many":        {says(adds("BROWNIE", 500)), ""},
		"an outage":       {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }, "http_502"},
		"silence":         {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "timeout"},
	} {
		var cfg llm.Config
		if c.failure == "timeout" {
			cfg.Timeout = 20 * time.Millisecond
		}
		call, _ := dial(t, c.reply, cfg, nil)
		if cart, model := say(t, call, vague); cart != "nothing" || !call.Reply.Unsure || model.Name != "m" || model.Failure != c.failure {
			t.Errorf("%s: %s, %+v, %q", name, cart, model, call.Reply.Text())
		}
	}
}

func TestA429IsNotPressed(t *testing.T) {
	call, e := dial(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "50")
		w.WriteHeader(http.StatusTooManyRequests)
	}, llm.Config{}, nil)
	for range 2 {
		if _, model := say(t, call, vague); model.Failure != "rate_limited" || e.requests.Load() != 1 {
			t.Errorf("%+v after %d requests", model, e.requests.Load())
		}
	}
}

func TestTheModelCannotConsent(t *testing.T) {
	atReadBack := &eval.Start{Asked: order.AskConfirm, Lines: []order.Line{{SKU: "BLT", Quantity: 1}}}
	for _, kind := range []string{"yes", "done", "chat"} {
		for words, placed := range map[string]bool{"yes": true, "yes but swap the flibber": false, "wibble": false} {
			call, e := dial(t, says(`{"intents":[{"kind":"`+kind+`"}]}`), llm.Config{Always: true}, atReadBack)
			if say(t, call, words); (call.State().Placed != nil) != placed || e.requests.Load() != 1 {
				t.Errorf("%q, read by the model as %s: %q after %d requests", words, kind, call.Reply.Text(), e.requests.Load())
			}
		}
	}
}

func TestAPartialTranscriptStartsTheOneRequest(t *testing.T) {
	call, e := dial(t, says(adds("BROWNIE", 1)), llm.Config{}, nil)
	call.Weigh(vague)
	<-e.prompts
	if len(call.State().Cart) != 0 {
		t.Error("a partial transcript changed the cart")
	}
	if cart, _ := say(t, call, vague+"."); cart != "1 BROWNIE" {
		t.Errorf("got %s", cart)
	}
	if _, err := dialog.Resume(dialog.Config{Agent: agent}, call.Records); err != nil || e.requests.Load() != 1 {
		t.Errorf("%d requests, %v", e.requests.Load(), err)
	}
}
