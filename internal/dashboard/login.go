package dashboard

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"voiced/internal/auth"
)

// localPath matches what every browser takes for a path on this site.
var localPath = regexp.MustCompile(`^/([\w-]+(/[\w-]+)*)?(\?[\w=&%+.~-]*)?$`)

// login takes the token from the link's query, or from the form.
func (d *Dashboard) login(w http.ResponseWriter, r *http.Request) {
	limitBody(w, r)
	if err := r.ParseForm(); err != nil {
		d.refuse(w, r, http.StatusBadRequest, "the sign-in could not be read: it is malformed or too long")
		return
	}
	next := r.Form.Get("next")
	if !localPath.MatchString(next) {
		next = "/"
	}
	var err error
	if r.Form.Has("token") {
		err = d.signIn(w, r, r.Form.Get("token"))
	} else {
		err = d.guard.Admit(w, r)
	}
	if err != nil {
		d.askForToken(w, r, err, next)
		return
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
}

// signIn forgives the two ways in which a token gets mangled: the whole link
// pasted into the form, and a link made by hand with a + left unescaped.
func (d *Dashboard) signIn(w http.ResponseWriter, r *http.Request, given string) error {
	err := d.guard.SignIn(w, r, given)
	if !errors.Is(err, auth.ErrWrongToken) {
		return err
	}
	if link, bad := url.Parse(given); bad == nil && link.Query().Has("token") {
		return d.guard.SignIn(w, r, link.Query().Get("token"))
	}
	return d.guard.SignIn(w, r, strings.ReplaceAll(given, " ", "+"))
}

func (d *Dashboard) logout(w http.ResponseWriter, r *http.Request) {
	if err := d.guard.SignOut(w, r); err != nil {
		d.refuse(w, r, auth.Refuse(w, err), err.Error())
		return
	}
	http.Redirect(w, r, "/login", http.StatusSeeOther)
}

func (d *Dashboard) requireSignIn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := d.guard.Admit(w, r); err != nil {
			d.askForToken(w, r, err, r.URL.RequestURI())
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (d *Dashboard) askForToken(w http.ResponseWriter, r *http.Request, why error, next string) {
	p := page{Title: "Sign in", Next: next}
	if !errors.Is(why, auth.ErrSignedOut) {
		p.Fault = sentence(why.Error())
	}
	d.render(w, r, auth.Refuse(w, why), "login", p)
}
