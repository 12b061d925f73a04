package embed_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"voiced/internal/embed"
)

// standIn refuses whatever OpenAI's embeddings API documents that it refuses,
// and answers out of order, with vectors that are not of unit length.
func standIn(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model  string   `json:"model"`
		Input  []string `json:"input"`
		Format string   `json:"encoding_format"`
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(&request); {
	case r.Header.Get("Authorization") != "Bearer sk-right":
		http.Error(w, "Incorrect API key provided: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	case r.Method != http.MethodPost || r.URL.Path != "/v1/embeddings" || request.Model != "small":
		http.NotFound(w, r)
	case err != nil, r.Header.Get("Content-Type") != "application/json", request.Format != "float",
		len(request.Input) == 0, len(request.Input) > 2048, slices.Contains(request.Input, ""):
		http.Error(w, "invalid request", http.StatusBadRequest)
	default:
		var data []map[string]any
		for i, text := range slices.Backward(request.Input) {
			data = append(data, map[string]any{"object": "embedding", "index": i, "embedding": []int{len(text), 4}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"object": "list", "model": "small", "data": data})
	}
}

func embedAt(t *testing.T, handler http.HandlerFunc, path, key, model string) ([][]float32, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	remote, err := embed.NewRemote(server.URL+path, key, model)
	if err != nil {
		t.Fatal(err)
	}
	defer remote.Close()
	return remote.Embed(t.Context(), []string{"tea", "coffee"})
}

func TestRemoteTakesAnyFormOfURL(t *testing.T) {
	for _, path := range []string{"", "/", "/v1", "/v1/", "/v1/embeddings"} {
		got, err := embedAt(t, standIn, path, "sk-right", "small")
		if err != nil || len(got) != 2 || !reflect.DeepEqual(got[0], []float32{0.6, 0.8}) {
			t.Errorf("%q: %v, %v", path, got, err)
		}
	}
}

func TestRemoteNamesTheFaultAndNoSecret(t *testing.T) {
	answers := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/v1/embeddings")
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	two := func(second string) http.HandlerFunc {
		return answers(200, `{"data": [{"index": 0, "embedding": [1, 2]}, `+second+`]}`)
	}
	for want, handler := range map[string]http.HandlerFunc{
		"VOICED_EMBED_KEY":   standIn,
		"429":                answers(429, "sk-wrong"),
		"307":                answers(307, ""),
		"cut short":          answers(200, `{"data": [{"index": 0, "embed`),
		"not a list":         answers(200, `<html>`),
		"0 embeddings for 2": answers(200, `{"error": "sk-wrong"}`),
		"repeated":           two(`{"index": 0, "embedding": [1, 2]}`),
		"out of range":       two(`{"index": 2, "embedding": [1, 2]}`),
		"unequal":            two(`{"index": 1, "embedding": [1]}`),
		"all zeros":          two(`{"index": 1, "embedding": [0, 0]}`),
		"reach":              func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		_, err := embedAt(t, handler, "/v1?key=sk-wrong", "sk-wrong", "small")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sk-wrong") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
