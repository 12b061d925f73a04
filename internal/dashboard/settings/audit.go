package settings

import (
	"net/http"
	"regexp"
	"strings"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
)

type apiAudit struct {
	Entries []apiAuditEntry `json:"entries"`
	web.Paged
}

type apiAuditEntry struct {
	At          time.Time `json:"at"`
	Actor       string    `json:"actor"`
	ActorName   string    `json:"actor_name"`
	Action      string    `json:"action"`
	Subject     string    `json:"subject"`
	SubjectName string    `json:"subject_name" jsonschema_description:"The subject, by name if it is a person, a tablet, a token or a receiver."`
	Detail      string    `json:"detail"`
	Refusal     string    `json:"refusal,omitempty" jsonschema_description:"Why it was not done."`
}

// Words is the action for reading.
func (e apiAuditEntry) Words() string {
	if e.Action == "set_branch" {
		return "change settings"
	}
	return strings.ReplaceAll(e.Action, "_", " ")
}

// opaque matches an id that would tell a reader nothing.
var opaque = regexp.MustCompile(`^((invitation|tablet):|[0-9a-f]{64}$)`)

// Particulars is the subject and the detail for reading.
func (e apiAuditEntry) Particulars(branchID string) string {
	if e.Subject == branchID {
		return strings.ReplaceAll(e.Detail, "_", " ")
	}
	if e.SubjectName == "" || opaque.MatchString(e.SubjectName) || e.Action == "add_receiver" {
		return e.Detail
	}
	return strings.TrimSuffix(e.SubjectName+", "+e.Detail, ", ")
}

func (a area) mountAudit() {
	web.API(a.Area, web.Route{Method: http.MethodGet, Path: web.Branch + "/audit", Role: auth.Manager, ID: "listAudit", Summary: "Who changed what, newest first"}, a.listAudit)
}

func (a area) listAudit(r *web.Request, in web.Paging) (apiAudit, error) {
	actions, cursor, err := a.Store.Trail(r.Context(), r.Branch.ID, in.Cursor, in.Size())
	if err != nil {
		return apiAudit{}, err
	}
	var ids []string
	for _, action := range actions {
		ids = append(ids, action.Actor, action.Subject)
	}
	names, err := a.Store.ActorNames(r.Context(), ids)
	trail := apiAudit{[]apiAuditEntry{}, r.Next(cursor)}
	for _, e := range actions {
		trail.Entries = append(trail.Entries, apiAuditEntry{e.At.UTC(), e.Actor, names[e.Actor], e.Action, e.Subject, names[e.Subject], e.Detail, e.Refusal})
	}
	return trail, err
}

func (a area) auditPage(r *web.Request) (any, error) {
	return a.listAudit(r, web.Paging{Cursor: r.URL.Query().Get("cursor")})
}
