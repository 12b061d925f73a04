package load

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"voiced/internal/demo"
	"voiced/internal/phone"
	"voiced/menu"
)

// Target is the server under test. Nothing is sent anywhere else.
type Target struct {
	URL, APIToken string
	// PublicURL and TwilioAuthToken are what the server checks signatures by.
	PublicURL, TwilioAuthToken string
	// SIP, if set, is the server's host and UDP port, and is used in place of Twilio's protocol.
	SIP string
	// Bare is for a server that is not voiced. It has no API and keeps no tickets.
	Bare bool
	// Branches is how many test branches share the calls.
	Branches int
	// Menu, if set, replaces the test branches'. Otherwise they keep theirs, and a new one gets the diner's.
	Menu *menu.Menu
}

func (t Target) check() error {
	if t.Branches < 1 || t.Branches > MaxBranches {
		return fmt.Errorf("the number of branches must be from 1 to %d", MaxBranches)
	}
	if _, err := phone.NewWebhook(phone.Options{URL: t.URL, PublicURL: t.PublicURL}); err != nil {
		return err
	}
	if t.SIP != "" {
		server, _ := url.Parse(t.URL) // it was just checked
		if host, _, err := net.SplitHostPort(t.SIP); err != nil || host != server.Hostname() {
			return fmt.Errorf("the SIP address must be a port of the same host as the URL, such as %s", net.JoinHostPort(server.Hostname(), "5060"))
		}
	}
	return nil
}

// testBranch is a branch that only load tests call. Its number is one of those kept for fiction.
type testBranch struct {
	id, number string
	// lastOrder is the id of its newest order before the run.
	lastOrder string
}

// BranchID names the nth test branch, counted from 0.
func BranchID(n int) string {
	if n == 0 {
		return "loadtest"
	}
	return fmt.Sprintf("loadtest-%d", n+1)
}

// BranchName marks a branch as made by this package, so that a restaurant's own is never taken over.
const BranchName = "Load Test Diner"

func (b testBranch) path() string { return "/api/v1/branches/" + b.id }

// site is the target's API.
type site struct {
	Target
	branches []testBranch
	menu     *menu.Menu
}

// apiClient takes no proxy and follows no redirect.
var apiClient = &http.Client{
	Transport:     &http.Transport{IdleConnTimeout: 10 * time.Second},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Timeout:       30 * time.Second,
}

type statusError struct {
	status int
	text   string
}

func (e *statusError) Error() string { return e.text }

func hasStatus(err error, status int) bool {
	e, ok := errors.AsType[*statusError](err)
	return ok && e.status == status
}

// do sends in as JSON, and reads the answer into out: as it is, if out is a *[]byte.
func (s *site) do(ctx context.Context, method, path string, in, out any) error {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return err
		}
	}
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(s.URL, "/")+"/"+strings.TrimPrefix(path, "/"), &body)
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+s.APIToken)
	req.Header.Set("Content-Type", "application/json")
	resp, err := apiClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, 2*menu.MaxFileSize))
	switch raw, isRaw := out.(*[]byte); {
	case err != nil:
		return err
	case resp.StatusCode/100 != 2:
		var problem struct{ Detail string }
		_ = json.Unmarshal(data, &problem) // the status alone will do
		return &statusError{resp.StatusCode, strings.TrimSpace(fmt.Sprintf("%s %s: %s %s", method, path, resp.Status, problem.Detail))}
	case isRaw:
		*raw = data
	case out != nil:
		return json.Unmarshal(data, out)
	}
	return nil
}

// openSite makes the test branches ready, and checks that their calls can reach nobody.
func openSite(ctx context.Context, t Target) (*site, error) {
	s := &site{Target: t, menu: t.Menu}
	for n := range t.Branches {
		s.branches = append(s.branches, testBranch{id: BranchID(n), number: fmt.Sprintf("+190755501%02d", n)})
	}
	if t.Bare {
		s.menu = cmp.Or(s.menu, demo.Menu())
		err := s.do(ctx, http.MethodGet, "/api/v1/openapi.json", nil, nil)
		if err == nil {
			return nil, errors.New("this server has voiced's API, so it is not bare: its calls must go to a test branch")
		} else if hasStatus(err, http.StatusNotFound) {
			return s, nil
		}
		return nil, err
	}
	for i, b := range s.branches {
		err := s.prepare(ctx, b)
		if err == nil {
			s.branches[i].lastOrder, err = s.lastOrder(ctx, b)
		}
		if hasStatus(err, http.StatusUnauthorized) || hasStatus(err, http.StatusForbidden) {
			return nil, fmt.Errorf("%w: a load test needs the server's VOICED_API_TOKEN", err)
		} else if err != nil {
			return nil, err
		}
	}
	return s, nil
}

type branchSettings struct {
	Version     int
	Name        string
	Numbers     []string
	StaffNumber string `json:"staff_number"`
}

func (s *site) prepare(ctx context.Context, b testBranch) error {
	type object = map[string]any
	settings, err := s.isolated(ctx, b)
	if hasStatus(err, http.StatusNotFound) {
		if err = s.do(ctx, http.MethodPost, "/api/v1/branches", object{"id": b.id, "name": BranchName, "time_zone": "UTC"}, nil); err == nil {
			settings, err = s.isolated(ctx, b)
		}
	}
	if err == nil && len(settings.Numbers) == 0 {
		err = s.do(ctx, http.MethodPut, b.path()+"/settings/numbers", object{"version": settings.Version, "numbers": []string{b.number}}, nil)
	}
	if err != nil {
		return err
	}
	var has struct {
		Version string
		Menu    json.RawMessage
	}
	if err := s.do(ctx, http.MethodGet, b.path()+"/menu", nil, &has); err != nil && !hasStatus(err, http.StatusNotFound) && !hasStatus(err, http.StatusConflict) {
		return err
	}
	if s.menu == nil && has.Version != "" {
		s.menu, err = menu.Parse(has.Menu)
		return err
	}
	if s.menu = cmp.Or(s.menu, demo.Menu()); has.Version == s.menu.Version() {
		return nil
	}
	return s.do(ctx, http.MethodPut, b.path()+"/menu/file?base="+url.QueryEscape(has.Version), s.menu, nil)
}

// errExposed is a branch whose calls could reach someone.
var errExposed = errors.New("no load is sent to it")

// isolated checks that a branch is a test branch, and that it has no receiver
// and no staff number. Orders, texts and payments all leave through receivers.
func (s *site) isolated(ctx context.Context, b testBranch) (settings branchSettings, err error) {
	if err := s.do(ctx, http.MethodGet, b.path()+"/settings", nil, &settings); err != nil {
		return settings, err
	}
	var list struct{ Receivers []struct{ Name string } }
	if err := s.do(ctx, http.MethodGet, b.path()+"/receivers", nil, &list); err != nil {
		return settings, err
	}
	var fault string
	switch numbers := settings.Numbers; {
	case settings.Name != BranchName:
		fault = fmt.Sprintf("is not named %q, and may be a real one", BranchName)
	case len(list.Receivers) > 0:
		fault = fmt.Sprintf("has the receiver %q", list.Receivers[0].Name)
	case settings.StaffNumber != "":
		fault = "has a staff number"
	case len(numbers) > 1 || len(numbers) == 1 && numbers[0] != b.number:
		fault = "has a number other than " + b.number
	default:
		return settings, nil
	}
	return settings, fmt.Errorf("the branch %s %s, so %w", b.id, fault, errExposed)
}

// guardEvery is well under the time that a call takes to reach an order.
const guardEvery = 5 * time.Second

// guard keeps checking the branches until ctx ends, and returns if one is no
// longer isolated. A server too busy to answer is no reason to stop.
func (s *site) guard(ctx context.Context) error {
	for n := 0; !s.Bare && sleep(ctx, guardEvery/time.Duration(len(s.branches))); n++ {
		b := s.branches[n%len(s.branches)]
		if settings, err := s.isolated(ctx, b); errors.Is(err, errExposed) {
			return err
		} else if err == nil && len(settings.Numbers) == 0 {
			return fmt.Errorf("the branch %s has lost its number, so %w", b.id, errExposed)
		}
	}
	return nil
}

// usage reads the server's own process from its metrics.
func (s *site) usage(ctx context.Context) (u Usage, err error) {
	var metrics []byte
	if err := s.do(ctx, http.MethodGet, "/metrics", nil, &metrics); err != nil {
		return u, err
	}
	for lines := bufio.NewScanner(bytes.NewReader(metrics)); lines.Scan(); {
		name, text, _ := strings.Cut(lines.Text(), " ")
		switch value, _ := strconv.ParseFloat(text, 64); name {
		case "process_cpu_seconds_total":
			u.CPU = time.Duration(value * float64(time.Second))
		case "process_resident_memory_bytes":
			u.Bytes = int64(value)
		}
	}
	return u, nil
}
