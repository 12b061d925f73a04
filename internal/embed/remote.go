package embed

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	requestTimeout = time.Minute
	maxResponse    = 64 << 20
	// maxDimensions is the most that pgvector stores.
	maxDimensions = 16000
)

// Remote is an OpenAI-compatible endpoint.
type Remote struct {
	url, key, model string
	client          *http.Client
}

// NewRemote takes the endpoint's whole URL, or that less "/embeddings" or "/v1/embeddings".
func NewRemote(address, key, model string) (*Remote, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the URL must start with https:// or http://")
	}
	switch u.Path = strings.TrimRight(u.Path, "/"); {
	case u.Path == "":
		u.Path = "/v1/embeddings"
	case !strings.HasSuffix(u.Path, "/embeddings"):
		u.Path += "/embeddings"
	}
	return &Remote{u.String(), key, model, &http.Client{
		Transport: http.DefaultTransport.(*http.Transport).Clone(),
		Timeout:   requestTimeout,
		// Callers' words go to the configured address and no other.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Model implements Embedder.
func (r *Remote) Model() string { return r.model }

// Close implements Embedder.
func (r *Remote) Close() { r.client.CloseIdleConnections() }

// Embed implements Embedder. Its errors quote neither the URL nor the
// response, which may hold a key or the caller's words.
func (r *Remote) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	body, err := json.Marshal(map[string]any{"model": r.model, "input": texts, "encoding_format": "float"})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if r.key != "" {
		request.Header.Set("Authorization", "Bearer "+r.key)
	}
	response, err := r.client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("reach the embedding endpoint: %w", err)
	}
	defer response.Body.Close()
	if status := response.StatusCode; status != http.StatusOK {
		return nil, fmt.Errorf("the embedding endpoint answered %d %s%s", status, http.StatusText(status), hints[status])
	}
	vectors, err := decode(io.LimitReader(response.Body, maxResponse), len(texts))
	if err != nil {
		return nil, fmt.Errorf("the embedding endpoint's answer %w", err)
	}
	return vectors, nil
}

var hints = map[int]string{
	http.StatusUnauthorized: ": check VOICED_EMBED_KEY",
	http.StatusForbidden:    ": check VOICED_EMBED_KEY",
	http.StatusNotFound:     ": check VOICED_EMBED_URL and VOICED_EMBED_MODEL",
}

func decode(body io.Reader, n int) ([][]float32, error) {
	var answer struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	if json.NewDecoder(body).Decode(&answer) != nil {
		return nil, errors.New("is cut short, or is not a list of embeddings")
	}
	if len(answer.Data) != n {
		return nil, fmt.Errorf("has %d embeddings for %d texts", len(answer.Data), n)
	}
	vectors := make([][]float32, n)
	for _, d := range answer.Data {
		switch {
		case d.Index < 0 || d.Index >= n || vectors[d.Index] != nil:
			return nil, errors.New("has an index that is out of range or repeated")
		case len(d.Embedding) != len(answer.Data[0].Embedding) || len(d.Embedding) > maxDimensions:
			return nil, fmt.Errorf("has embeddings of unequal length, or of more than %d dimensions", maxDimensions)
		case !normalise(d.Embedding):
			return nil, errors.New("has an embedding that is empty or all zeros")
		}
		vectors[d.Index] = d.Embedding
	}
	return vectors, nil
}

// normalise gives a vector unit length, which also keeps it within the range of half floats.
func normalise(vector []float32) bool {
	var sum float64
	for _, x := range vector {
		sum += float64(x) * float64(x)
	}
	for i, x := range vector {
		vector[i] = float32(float64(x) / math.Sqrt(sum))
	}
	return sum > 0
}
