package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/phone"
	"voiced/internal/proof/audit"
	"voiced/internal/proof/diner"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
	"voiced/kitchen/delivery/webhook"
)

const (
	manager      = "maria"
	approvalOver = 4000
)

// shop is a branch, and all that is heard from it and delivered for it.
type shop struct {
	*cluster
	id, number string
	// nodes are where its calls go.
	nodes   []string
	courier *courier.Service
	tills   map[string]*till

	mu       sync.Mutex
	evidence audit.Evidence
}

var shops atomic.Int32

func (c cluster) newShop(t *testing.T, nodes ...string) *shop {
	t.Helper()
	c.t = t
	n := shops.Add(1)
	s := &shop{
		cluster: &c, id: fmt.Sprint("shop-", n), number: fmt.Sprintf("+1312555%04d", 100+n), nodes: nodes, tills: map[string]*till{},
		courier:  courier.New(c.store, courier.Config{Kinds: []delivery.Kind{webhook.Kind()}, Key: secretKey}),
		evidence: audit.Evidence{Calls: map[string][]audit.Moment{}, Prices: diner.Prices, Over: approvalOver, Supplied: map[string]int{}},
	}
	must(t, c.store.SaveBranchAndMenu(t.Context(), branch.Branch{
		ID: s.id, Name: "Diner", Numbers: []string{s.number}, StaffNumber: "+13125550099", Approval: branch.Approval{Over: approvalOver, Managers: []string{manager}},
	}, diner.Menu(0)))
	return s
}

// till is a webhook's far side.
type till struct {
	diner.Till
	link     *link
	requests atomic.Int32
	// respond, if set, answers in place of the till, which takes the message only if take is called.
	respond atomic.Pointer[func(w http.ResponseWriter, take func())]
}

func (s *shop) addTill(r store.Receiver) *till {
	s.t.Helper()
	t := &till{Till: diner.Till{Deduplicates: r.Deduplicates}}
	server := httptest.NewServer(t)
	s.t.Cleanup(server.Close)
	t.link = newLink(s.t, server.URL)
	r.Branch, r.Kind, r.Name = s.id, "webhook", fmt.Sprint("till-", len(s.tills)+1)
	_, err := s.courier.AddReceiver(s.t.Context(), r, courier.Settings{Address: t.link.url}, manager)
	must(s.t, err)
	s.tills[r.Name] = t
	return t
}

func (t *till) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Type delivery.Type
		Data delivery.Order
	}
	if json.NewDecoder(r.Body).Decode(&body) != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	t.requests.Add(1)
	take := func() {
		t.Take(time.Now(), delivery.Message{Key: r.Header.Get("webhook-id"), Type: body.Type, Order: body.Data})
	}
	if respond := t.respond.Load(); respond != nil {
		(*respond)(w, take)
	} else {
		take()
	}
}

// once has the till take the next message, and then do something in place of replying.
func (t *till) once(do func()) {
	respond := func(_ http.ResponseWriter, take func()) {
		t.respond.Store(nil)
		take()
		do()
		panic(http.ErrAbortHandler)
	}
	t.respond.Store(&respond)
}

// refuse has the till take nothing until it is mended.
func (t *till) refuse(retryAfter string) {
	respond := func(w http.ResponseWriter, _ func()) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	t.respond.Store(&respond)
}

func (t *till) mend() { t.respond.Store(nil) }

// call is one call through Twilio, which notes what is heard and said.
type call struct {
	*phone.Call
	shop *shop
	from string
}

func (s *shop) note(from string, m audit.Moment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m.At = time.Now()
	s.evidence.Calls[from] = append(s.evidence.Calls[from], m)
}

func (s *shop) dial(ctx context.Context, from string, nodes []string) (call, error) {
	s.note(from, audit.Moment{Dialled: true})
	c, err := phone.DialTwilio(ctx, phone.Options{URL: publicURL, Nodes: nodes, From: from, To: s.number, AuthToken: twilioToken, Instant: true})
	return call{c, s, from}, err
}

func (c call) hear(ctx context.Context) (string, error) {
	reply, err := c.Reply(ctx)
	heard, _ := wordsIn(reply.Audio)
	c.shop.note(c.from, audit.Moment{Heard: heard})
	return heard, err
}

func (c call) say(ctx context.Context, words string) error {
	c.shop.note(c.from, audit.Moment{Said: words})
	return c.Say(ctx, sound(words))
}

// ring calls, and hears the greeting.
func (s *shop) ring(from, want string) call {
	s.t.Helper()
	c, err := s.dial(s.t.Context(), from, s.nodes)
	must(s.t, err)
	s.t.Cleanup(c.HangUp)
	c.hears(want)
	return c
}

func (c call) hears(want string) {
	t := c.shop.t
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if heard, err := c.hear(ctx); err != nil || !strings.Contains(heard, want) {
		t.Fatalf("heard %q, %v; want %q", heard, err, want)
	}
}

func (c call) says(words, want string) {
	c.shop.t.Helper()
	must(c.shop.t, c.say(c.shop.t.Context(), words))
	c.hears(want)
}

// toReadBack calls, and asks for food.
func (s *shop) toReadBack(from, food string) call {
	s.t.Helper()
	c := s.ring(from, "What can I get you?")
	c.says(food+" and that's all", "What name")
	c.says("Ana", "Shall I place the order?")
	return c
}

// order places an order, and hangs up.
func (s *shop) order(from, food, want string) {
	s.t.Helper()
	c := s.toReadBack(from, food)
	c.says("yes", want)
	c.HangUp()
}

// settle waits until nothing more will be sent.
func (s *shop) settle() {
	s.t.Helper()
	await(s.t, "deliveries have settled", func() bool {
		return s.count(`deliveries d JOIN orders o ON o.id = order_id WHERE branch_id = $1 AND d.state IN ('waiting', 'sending', 'asking')`, s.id) == 0
	})
}

// task waits for the newest waiting task of a kind.
func (s *shop) task(kind store.TaskKind) (task store.Task) {
	s.t.Helper()
	await(s.t, "there is a task for "+string(kind), func() bool {
		tasks, err := s.store.Tasks(s.t.Context(), s.id)
		must(s.t, err)
		i := slices.IndexFunc(tasks, func(t store.Task) bool { return t.Kind == kind })
		if i >= 0 {
			task = tasks[i]
		}
		return i >= 0
	})
	return task
}

func (s *shop) audit() []audit.Finding {
	s.t.Helper()
	s.settle()
	conn, err := s.sql.Acquire(s.t.Context())
	must(s.t, err)
	defer conn.Release()
	s.evidence.Books, err = diner.Books(s.t.Context(), conn.Conn(), s.id)
	must(s.t, err)
	s.evidence.Receivers = map[string][]audit.Taken{}
	for name, t := range s.tills {
		s.evidence.Receivers[name] = t.Taken()
	}
	return audit.Check(s.evidence)
}

// wants ends a probe: the auditor finds nothing, and each till took just these messages.
func (s *shop) wants(types ...delivery.Type) {
	s.t.Helper()
	if findings := s.audit(); len(findings) > 0 {
		s.t.Errorf("the auditor found %q", findings)
	}
	for name, t := range s.tills {
		if taken := t.Taken(); !slices.EqualFunc(taken, types, func(m audit.Taken, want delivery.Type) bool { return m.Type == want }) {
			s.t.Errorf("%s took %+v, want %q", name, taken, types)
		}
	}
}
