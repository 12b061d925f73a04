package dashboard

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"
	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"voiced/menu"
)

//go:embed static templates
var files embed.FS

var templates = template.Must(template.ParseFS(files, "templates/*.html"))

func (d *Dashboard) render(w http.ResponseWriter, r *http.Request, status int, name string, p page) {
	var body bytes.Buffer
	if err := templates.ExecuteTemplate(&body, name, p); err != nil {
		d.log.ErrorContext(r.Context(), "page failed", "page", name, "error", err)
		http.Error(w, "this page could not be made, and the server's log says why", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // It fails only if the client has gone.
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := chi.URLParam(r, "name")
	content, err := files.ReadFile("static/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	// A browser asks again each time, so a new release never runs an old script.
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(content)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// money writes an amount with its currency's sign.
func money(c menu.Currency, amount menu.Money) string {
	sign := string(c)
	if unit, err := currency.ParseISO(sign); err == nil {
		sign = message.NewPrinter(language.English).Sprint(currency.NarrowSymbol(unit))
	}
	if last, _ := utf8.DecodeLastRuneInString(sign); unicode.IsLetter(last) {
		sign += "\u00a0"
	}
	return sign + c.Format(amount)
}

// sentence makes an error's text fit for a page.
func sentence(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(s[size:], ".") + "."
}
