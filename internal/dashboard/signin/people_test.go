package signin

import (
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"voiced/internal/auth"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store/storetest"
)

const me = "/api/v1/me"

func post(c *webtest.Client, path string, fields ...string) webtest.Answer {
	form := url.Values{}
	for pair := range slices.Chunk(fields, 2) {
		form.Set(pair[0], pair[1])
	}
	return c.Send("POST", path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

// signedIn returns the browser that a form has signed in.
func signedIn(t *testing.T, s *webtest.Site, got webtest.Answer) *webtest.Client {
	t.Helper()
	if got.Status != 303 {
		t.Fatalf("not signed in: %d %s", got.Status, got.Body)
	}
	return s.With("Cookie", webtest.Cookie(got.Header))
}

func wantRefusal(t *testing.T, got webtest.Answer, status int, cause string) {
	t.Helper()
	if got.Status != status || !strings.Contains(got.Body, cause) || got.Header.Get("Set-Cookie") != "" {
		t.Errorf("want %d %q, got %d %s", status, cause, got.Status, got.Body)
	}
}

func login(s *webtest.Site, email, password string) webtest.Answer {
	return post(s.With(), "/login", "email", email, "password", password)
}

func TestAnInvitationWorksOnce(t *testing.T) {
	s := webtest.New(t, Mount)
	link := webtest.Must(s.Web.Guard.Invite(t.Context(), "cli", "quay", "Ana", auth.Owner))
	join := func(email, password string) webtest.Answer {
		return post(s.With(), "/join", "code", link.Secret, "name", "Ana", "email", email, "password", password)
	}
	if got := s.With().Send("GET", link.Path, ""); !strings.Contains(got.Body, "Quay Grill") {
		t.Errorf("the link shows %s", got.Body)
	}
	wantRefusal(t, join("ana", webtest.Password), 400, "An email must")
	wantRefusal(t, join("ana@example.com", "short"), 400, "10 to 200")

	answers := make([]int, 4)
	var all sync.WaitGroup
	for i := range answers {
		all.Go(func() { answers[i] = join(strings.Repeat("a", i+1)+"@example.com", "caf\u00e9 au lait").Status })
	}
	all.Wait()
	people := webtest.Must(s.Store.People(t.Context(), "quay"))
	if slices.Sort(answers); !slices.Equal(answers, []int{303, 404, 404, 404}) || len(people) != 1 {
		t.Fatalf("four at once got %v, and made %d people", answers, len(people))
	}
	ana := signedIn(t, s, login(s, " "+strings.ToUpper(people[0].Email), "cafe\u0301 au lait"))
	if got := ana.Call("GET", me, "", 200); !strings.Contains(got, `"roles":{"quay":"owner"}`) {
		t.Error(got)
	}
}

func TestOneAccountAtTwoBranches(t *testing.T) {
	s := webtest.New(t, Mount)
	s.AddBranch("hill", "Hill", s.Menu)
	ana := s.Join(auth.Owner, "quay", "Ana", "ana@example.com")
	link := webtest.Must(s.Web.Guard.Invite(t.Context(), "cli", "hill", "Ana", auth.Kitchen))
	wantRefusal(t, post(s.With(), "/join", "code", link.Secret, "name", "X", "email", "ana@example.com", "password", "not her password"), 401, "has an account already")
	s.Join(auth.Kitchen, "hill", "Ana", "ana@example.com")
	s.Join(auth.Kitchen, "quay", "Ana", "ana@example.com")
	if got := ana.Call("GET", me, "", 200); !strings.Contains(got, `"roles":{"hill":"kitchen","quay":"owner"}`) {
		t.Error(got)
	}
}

func TestAttemptsAreLimitedAndAResetLiftsThat(t *testing.T) {
	s := webtest.New(t, Mount)
	old := s.Join(auth.Manager, "quay", "Ana", "ana@example.com")
	for _, email := range []string{"ana@example.com", "nobody@example.com"} {
		for range 10 {
			wantRefusal(t, login(s, email, "not the password"), 401, "The email or the password is wrong")
		}
		wantRefusal(t, login(s, email, webtest.Password), 429, "too many wrong passwords")
	}
	old.Call("GET", me, "", 200)

	link := webtest.Must(s.Web.Guard.OfferReset(t.Context(), auth.Principal{Kind: auth.KindOperator, Actor: "cli"}, old.Actor))
	signedIn(t, s, post(s.With(), "/reset", "code", link.Secret, "password", "a new password")).Call("GET", me, "", 200)
	wantRefusal(t, post(s.With(), "/reset", "code", link.Secret, "password", "a third password"), 404, "has been used")
	old.Call("GET", me, "", 401)
	wantRefusal(t, login(s, "ana@example.com", webtest.Password), 401, "is wrong")

	laptop, phone := signedIn(t, s, login(s, "ana@example.com", "a new password")), signedIn(t, s, login(s, "ana@example.com", "a new password"))
	wantRefusal(t, post(s.With("Authorization", "Bearer "+webtest.Token), "/account/password"), 404, "Only a person")
	if got := post(laptop, "/account/password", "current", "wrong", "password", "a third password"); got.Status != 403 {
		t.Errorf("a wrong current password: %d", got.Status)
	}
	signedIn(t, s, post(laptop, "/account/password", "current", "a new password", "password", "a third password")).Call("GET", me, "", 200)
	phone.Call("GET", me, "", 401)
}

func TestPairing(t *testing.T) {
	s := webtest.New(t, Mount)
	code := webtest.Must(s.Web.Guard.OfferPairing(t.Context(), "cli", "quay", "Grill")).Secret
	typed := strings.NewReplacer("-", " ", "0", "o", "1", "l").Replace(strings.ToLower(code))
	if got := signedIn(t, s, post(s.With(), "/pair", "code", typed)).Call("GET", me, "", 200); !strings.Contains(got, `"kind":"tablet","name":"Grill","roles":{"quay":"kitchen"}`) {
		t.Error(got)
	}
	for range 119 {
		wantRefusal(t, post(s.With(), "/pair", "code", code), 401, "has been used")
	}
	wantRefusal(t, post(s.With(), "/pair", "code", code), 429, "wait a minute")
}

func TestWhatIsRevokedOnAnyNodeLosesItsStream(t *testing.T) {
	database := storetest.Database(t)
	s, other := webtest.Empty(t, database, Mount, board.Mount), webtest.Empty(t, database, Mount)
	s.AddBranch("quay", "Quay Grill", s.Menu)
	ctx, operator := t.Context(), auth.Principal{Kind: auth.KindOperator, Actor: "operator"}
	bystander := s.As(auth.Kitchen, "quay").Follow("/live/columns?branch=quay")
	for name, tc := range map[string]struct {
		client *webtest.Client
		revoke func(*webtest.Client) error
		status int
	}{
		"signing out":    {s.As(auth.Kitchen, "quay"), func(c *webtest.Client) error { post(c, "/logout"); return nil }, 401},
		"the operator's": {signedIn(t, s, post(s.With(), "/login", "token", webtest.Token)), func(c *webtest.Client) error { post(c, "/logout"); return nil }, 401},
		"a role":         {s.As(auth.Kitchen, "quay"), func(c *webtest.Client) error { return other.Web.Guard.SetRole(ctx, operator, "quay", c.Actor, "", "") }, 404},
		"a tablet":       {s.Tablet("quay"), func(c *webtest.Client) error { return other.Store.Revoke(ctx, "quay", "tablet", c.Actor) }, 401},
		"a token":        {s.Program(auth.Scope{Branch: "quay", Role: auth.Kitchen}), func(c *webtest.Client) error { return other.Store.Revoke(ctx, "quay", "token", c.Actor) }, 401},
	} {
		stream := tc.client.Request("GET", "/live/columns?branch=quay", "")
		storetest.Must(t, tc.revoke(tc.client))
		if _, err := io.ReadAll(stream.Body); err != nil || stream.StatusCode != http.StatusOK {
			t.Errorf("%s: %s, %v", name, stream.Status, err)
		}
		_ = stream.Body.Close()
		if got := tc.client.Send("HEAD", "/live/columns?branch=quay", ""); got.Status != tc.status {
			t.Errorf("%s, again: %d", name, got.Status)
		}
	}
	s.Place("Bo", webtest.Fries)
	bystander("Bo")
}

func TestWhatLastsAndWhatIsStored(t *testing.T) {
	database := storetest.Database(t)
	s, sql := webtest.Empty(t, database, Mount), storetest.SQL(t, database)
	s.AddBranch("quay", "Quay Grill", s.Menu)
	pass := func(days string) {
		webtest.Must(sql.Exec(t.Context(), `UPDATE credentials SET used_at = used_at - $1::interval, expires_at = expires_at - $1::interval`, days))
		webtest.Must(sql.Exec(t.Context(), `UPDATE passes SET expires_at = expires_at - $1::interval`, days))
	}
	busy, idle, tablet := s.Join(auth.Kitchen, "quay", "Ana", "ana@example.com"), s.As(auth.Kitchen, "quay"), s.Tablet("quay")
	link := webtest.Must(s.Web.Guard.Invite(t.Context(), "cli", "quay", "Bo", auth.Owner))
	token := webtest.Must(s.Web.Guard.NewToken(t.Context(), "cli", "Till", auth.Scope{Branch: "quay", Role: auth.Kitchen}))
	set := s.With("X-Forwarded-Proto", "https").Send("GET", "/login?token="+url.QueryEscape(webtest.Token), "").Header
	if got := set.Get("Set-Cookie"); !strings.HasSuffix(got, "HttpOnly; Secure; SameSite=Lax") {
		t.Errorf("the cookie is %s", got)
	}
	name, secret, _ := strings.Cut(webtest.Cookie(set), "=")
	operator := s.With("Cookie", name+"="+secret)
	s.With("Cookie", name+"="+token.Secret).Call("GET", me, "", 401)
	s.With("Authorization", "Bearer "+secret).Call("GET", me, "", 401)
	if got := operator.Send("GET", me, "", "Upgrade", "websocket", "Origin", "http://127.0.0.1:1"); got.Status != 403 {
		t.Errorf("a socket from another site's page: %d", got.Status)
	}

	var stored string
	storetest.Must(t, sql.QueryRow(t.Context(), `SELECT concat((SELECT json_agg(p) FROM people p), (SELECT json_agg(p) FROM passes p),
		(SELECT string_agg(encode(hash, 'escape'), '') FROM credentials))`).Scan(&stored))
	for _, secret := range []string{webtest.Password, link.Secret, token.Secret, secret} {
		if strings.Contains(stored, secret) || !strings.Contains(stored, "$argon2id$v=19$") {
			t.Errorf("%s is stored as it is, or no password is hashed", secret)
		}
	}

	operator.Call("GET", me, "", 200)
	s.Stop()
	s.Start("")
	operator.Call("GET", me, "", 401)
	s.With("Authorization", "Bearer ").Call("GET", me, "", 401)
	wantRefusal(t, post(s.With(), "/login", "token", ""), 401, "API token")

	pass("29 days")
	busy.Call("GET", me, "", 200)
	pass("2 days")
	busy.Call("GET", me, "", 200)
	idle.Call("GET", me, "", 401)
	wantRefusal(t, s.With().Send("GET", link.Path, ""), 404, "has expired")
	pass("1000 days")
	storetest.Must(t, s.Store.DropExpiredAccess(t.Context()))
	tablet.Call("GET", me, "", 200)
}
