// Package signin is the ways in and out, and a person's own account. Its forms
// need no script, and no password passes through the API.
package signin

import (
	"cmp"
	"embed"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

//go:embed templates
var files embed.FS

type area struct{ *web.Area }

// Mount adds the area.
func Mount(site *web.Site) {
	a := area{site.Area("account", files)}
	a.form("/login", auth.Anyone, a.login)
	a.form("/pair", auth.Anyone, a.pair)
	a.form("/join", auth.Anyone, a.join)
	a.form("/reset", auth.Anyone, a.reset)
	a.form("/account/password", auth.SignedIn, a.changePassword)
	a.Handle(web.Route{Method: http.MethodPost, Path: "/logout", Role: auth.Anyone}, a.logout)
	a.mountAccount()
}

// form adds a page that is posted back to itself.
func (a area) form(path string, role auth.Role, handle web.Handler) {
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		a.Handle(web.Route{Method: method, Path: path, Role: role, MaxBody: 8192}, func(w http.ResponseWriter, r *web.Request) error {
			if err := r.ParseForm(); err != nil {
				return web.Fail(http.StatusBadRequest, "the form could not be read: it is malformed")
			}
			return handle(w, r)
		})
	}
}

// sheet is the data of this area's forms.
type sheet struct {
	Fault, Code, Name, Email string
	Branch, Role             string
}

// step shows a form, or tries one that was posted. If that fails, it shows the form again with the cause.
func (a area) step(w http.ResponseWriter, r *web.Request, title, name string, s sheet, next string, try func() error) error {
	status := http.StatusOK
	if r.Method == http.MethodPost {
		err := try()
		if err == nil {
			http.Redirect(w, r.Request, next, http.StatusSeeOther)
			return nil
		}
		var detail string
		if status, detail = web.Meaning(err); status == http.StatusInternalServerError {
			return err
		}
		s.Fault = web.Sentence(detail)
	}
	a.Sheet(w, r, status, title, name, s)
	return nil
}

// localPath matches what every browser takes for a path on this site.
var localPath = regexp.MustCompile(`^/([\w-]+(/[\w-]+)*)?(\?[\w=&%+.~-]*)?$`)

// login takes an email and a password, or the operator's token from the link's query or from the form.
func (a area) login(w http.ResponseWriter, r *web.Request) (err error) {
	form := web.SignIn{Next: r.Form.Get("next"), Email: r.PostForm.Get("email"), Operator: r.Form.Has("token")}
	if !localPath.MatchString(form.Next) {
		form.Next = "/"
	}
	switch {
	case form.Operator:
		err = a.signIn(w, r.Request, r.Form.Get("token"))
	case r.PostForm.Has("email"):
		err = a.Guard.SignInPerson(w, r.Request, form.Email, r.PostForm.Get("password"))
	default:
		_, err = a.Guard.Identify(w, r.Request)
	}
	if err == nil {
		http.Redirect(w, r.Request, form.Next, http.StatusSeeOther)
		return nil
	}
	status, detail := web.Meaning(err)
	if status == http.StatusInternalServerError {
		return err
	}
	if !errors.Is(err, auth.ErrSignedOut) {
		form.Fault = web.Sentence(detail)
	}
	a.Sheet(w, r, status, "Sign in", "login", form)
	return nil
}

// signIn forgives the two ways in which a token gets mangled: the whole link
// pasted into the form, and a link made by hand with a + left unescaped.
func (a area) signIn(w http.ResponseWriter, r *http.Request, given string) error {
	err := a.Guard.SignIn(w, r, given)
	if !errors.Is(err, auth.ErrWrongToken) {
		return err
	}
	if link, bad := url.Parse(given); bad == nil && link.Query().Has("token") {
		return a.Guard.SignIn(w, r, link.Query().Get("token"))
	}
	return a.Guard.SignIn(w, r, strings.ReplaceAll(given, " ", "+"))
}

func (a area) logout(w http.ResponseWriter, r *web.Request) error {
	if err := a.Guard.SignOut(w, r.Request); err != nil {
		return err
	}
	http.Redirect(w, r.Request, "/login", http.StatusSeeOther)
	return nil
}

func (a area) pair(w http.ResponseWriter, r *web.Request) error {
	s := sheet{Code: r.PostForm.Get("code")}
	return a.step(w, r, "Pair this tablet", "pair", s, "/kitchen", func() error { return a.Guard.Pair(w, r.Request, s.Code) })
}

func (a area) join(w http.ResponseWriter, r *web.Request) error {
	s := sheet{Code: r.Form.Get("code"), Name: r.PostForm.Get("name"), Email: r.PostForm.Get("email")}
	pass, err := a.Guard.Pass(r.Context(), store.Invitation, s.Code)
	if err != nil {
		return err
	}
	b, err := a.Store.Branch(r.Context(), pass.Branch)
	if err != nil {
		return err
	}
	s.Branch, s.Role = cmp.Or(b.Name, b.ID), pass.Role
	return a.step(w, r, "Join "+s.Branch, "join", s, "/?branch="+b.ID, func() error {
		return a.Guard.Join(w, r.Request, s.Code, s.Name, s.Email, r.PostForm.Get("password"))
	})
}

func (a area) reset(w http.ResponseWriter, r *web.Request) error {
	s := sheet{Code: r.Form.Get("code")}
	pass, err := a.Guard.Pass(r.Context(), store.Reset, s.Code)
	if err != nil {
		return err
	}
	person, err := a.Store.Person(r.Context(), pass.Person)
	if err != nil {
		return err
	}
	s.Email = person.Email
	return a.step(w, r, "Choose a password", "reset", s, "/", func() error { return a.Guard.Reset(w, r.Request, s.Code, r.PostForm.Get("password")) })
}

func (a area) changePassword(w http.ResponseWriter, r *web.Request) error {
	if r.Who.Kind != auth.KindPerson {
		return errNoAccount
	}
	return a.step(w, r, "Change your password", "password", sheet{}, "/account?changed=1", func() error {
		return a.Guard.ChangePassword(w, r.Request, r.Who.Actor, r.PostForm.Get("current"), r.PostForm.Get("password"))
	})
}
