package webtest

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"voiced/internal/dashboard/web"
)

// Client sends requests with one credential. It follows no redirect.
type Client struct {
	// Actor is who the logs say it is, if As made it.
	Actor   string
	site    *Site
	headers []string
}

// With returns a client that sends headers, given as names and values in turn. With none it is a stranger.
func (s *Site) With(headers ...string) *Client { return &Client{site: s, headers: headers} }

// Answer is a whole response.
type Answer struct {
	Status int
	Header http.Header
	Body   string
}

// Request sends a request, and leaves its body to be read until the test ends.
func (c *Client) Request(method, path, body string, headers ...string) *http.Response {
	t := c.site.t
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	r := Must(http.NewRequestWithContext(ctx, method, c.site.URL+path, strings.NewReader(body)))
	for pair := range slices.Chunk(slices.Concat(c.headers, headers), 2) {
		r.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

// Send sends a request, with more headers if they are given.
func (c *Client) Send(method, path, body string, headers ...string) Answer {
	c.site.t.Helper()
	response := c.Request(method, path, body, headers...)
	defer response.Body.Close()
	return Answer{response.StatusCode, response.Header, string(Must(io.ReadAll(response.Body)))}
}

// Call sends a request to the API, and returns the answer's body. It checks
// the status, and that the answer is as the API's description says.
func (c *Client) Call(method, path, body string, status int, headers ...string) string {
	t := c.site.t
	t.Helper()
	got := c.Send(method, path, body, headers...)
	if got.Status != status {
		t.Fatalf("%s %s %.80s: status %d, want %d: %s", method, path, body, got.Status, status, got.Body)
	}
	if err := c.site.Described(method, path, got); err != nil {
		t.Errorf("%s %s is not as described: %v", method, path, err)
	}
	return got.Body
}

// JSON decodes an answer's body.
func JSON[T any](body string) (v T) {
	if err := json.Unmarshal([]byte(body), &v); err != nil {
		panic(err)
	}
	return v
}

// Follow opens a stream. What it returns reads on to the next line that holds a text.
func (c *Client) Follow(path string, headers ...string) func(text string) string {
	t := c.site.t
	t.Helper()
	response := c.Request(http.MethodGet, path, "", headers...) //nolint:bodyclose // It is closed when the test ends.
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", path, response.Status)
	}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, 16<<20)
	return func(text string) string {
		t.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return lines.Text()
			}
		}
		t.Fatalf("the stream ended before %q: %v", text, lines.Err())
		return ""
	}
}

// spec is the API's description, read when it is first needed.
type spec struct {
	sync.Mutex
	compiler *jsonschema.Compiler
	paths    map[string]map[string]struct {
		Responses map[int]struct{ Content map[string]any }
	}
}

func matches(pattern, path string) bool {
	return slices.EqualFunc(strings.Split(pattern, "/"), strings.Split(path, "/"), func(want, got string) bool { return want == got || strings.HasPrefix(want, "{") })
}

// Described says how an answer differs from the API's description.
func (s *Site) Described(method, path string, got Answer) error {
	s.spec.Lock()
	defer s.spec.Unlock()
	if s.spec.compiler == nil {
		text := s.Send(http.MethodGet, "/api/v1/openapi.json", "").Body
		s.spec.compiler = jsonschema.NewCompiler()
		s.spec.compiler.AssertFormat()
		if err := s.spec.compiler.AddResource("mem:///api", Must(jsonschema.UnmarshalJSON(strings.NewReader(text)))); err != nil {
			return err
		}
		if err := json.Unmarshal(JSON[struct{ Paths json.RawMessage }](text).Paths, &s.spec.paths); err != nil {
			return err
		}
	}
	path, _, _ = strings.Cut(path, "?")
	var route web.Route
	for _, r := range s.Web.Routes() {
		if r.Method == method && (route.Path == "" || strings.Count(r.Path, "{") < strings.Count(route.Path, "{")) && matches(r.Path, path) {
			route = r
		}
	}
	method, mediaType := strings.ToLower(method), got.Header.Get("Content-Type")
	response, listed := s.spec.paths[route.Path][method].Responses[got.Status]
	if !listed || mediaType != "" && response.Content[mediaType] == nil {
		return fmt.Errorf("it has no status %d of type %q", got.Status, mediaType)
	}
	if !strings.HasSuffix(mediaType, "json") || mediaType == route.Produces {
		return nil
	}
	step := func(name string) string { return url.PathEscape(strings.ReplaceAll(name, "/", "~1")) }
	schema, err := s.spec.compiler.Compile(fmt.Sprintf("mem:///api#/paths/%s/%s/responses/%d/content/%s/schema", step(route.Path), method, got.Status, step(mediaType)))
	if err != nil {
		return err
	}
	return schema.Validate(Must(jsonschema.UnmarshalJSON(strings.NewReader(got.Body))))
}
