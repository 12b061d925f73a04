package board

import (
	"net/http"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
)

type apiPresence struct {
	Touched bool `json:"touched,omitempty" jsonschema_description:"Someone has just touched it, and so has seen its tickets."`
}

func (a area) mountPresence() {
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/screen", Role: auth.Kitchen, Logged: true,
		ID: "reportScreen", Summary: "Say that a kitchen screen is showing the tickets", Description: "The screen counts as alive for a minute.",
	}, func(r *web.Request, in apiPresence) (web.None, error) {
		return web.None{}, a.Store.NoteScreen(r.Context(), r.Branch.ID, in.Touched, time.Now())
	})
}
