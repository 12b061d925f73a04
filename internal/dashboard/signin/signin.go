// Package signin is the ways in and out.
package signin

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
)

type area struct{ *web.Area }

// Mount adds the area.
func Mount(site *web.Site) {
	a := area{site.Area("signin", nil)}
	a.Handle(web.Route{Method: http.MethodGet, Path: "/login", Role: auth.Anyone}, a.login)
	a.Handle(web.Route{Method: http.MethodPost, Path: "/login", Role: auth.Anyone}, a.login)
	a.Handle(web.Route{Method: http.MethodPost, Path: "/logout", Role: auth.Anyone}, a.logout)
}

// localPath matches what every browser takes for a path on this site.
var localPath = regexp.MustCompile(`^/([\w-]+(/[\w-]+)*)?(\?[\w=&%+.~-]*)?$`)

// login takes the token from the link's query, or from the form.
func (a area) login(w http.ResponseWriter, r *web.Request) error {
	if err := r.ParseForm(); err != nil {
		return web.Fail(http.StatusBadRequest, "the sign-in could not be read: it is malformed or too long")
	}
	next := r.Form.Get("next")
	if !localPath.MatchString(next) {
		next = "/"
	}
	var err error
	if r.Form.Has("token") {
		err = a.signIn(w, r.Request, r.Form.Get("token"))
	} else {
		_, err = a.Guard.Identify(w, r.Request)
	}
	if err != nil {
		status, detail := web.Meaning(err)
		form := web.SignIn{Next: next}
		if !errors.Is(err, auth.ErrSignedOut) {
			form.Fault = web.Sentence(detail)
		}
		a.Sheet(w, r, status, "Sign in", "login", form)
		return nil
	}
	http.Redirect(w, r.Request, next, http.StatusSeeOther)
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
