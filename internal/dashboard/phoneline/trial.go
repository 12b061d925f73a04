package phoneline

import (
	"errors"
	"net/http"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/stafftrial"
	"voiced/internal/store"
)

type apiNewTrial struct {
	Number string `json:"number,omitempty" jsonschema:"maxLength=30" jsonschema_description:"By default, the branch's staff number."`
}

type apiTrial struct {
	Number    string             `json:"number"`
	StartedAt time.Time          `json:"started_at"`
	Outcome   store.TrialOutcome `json:"outcome"`
	Advice    string             `json:"advice"`
}

func trialOf(t store.StaffTrial) apiTrial {
	return apiTrial{t.Number, t.StartedAt.UTC(), t.Outcome, stafftrial.Advice(t)}
}

func (a area) mountTrial() {
	const path, timeout = web.Branch + "/staff-trial", 14 * time.Second
	trials := stafftrial.Trials{Store: a.Store, Receivers: a.Courier}
	web.Enum(a.Area, store.TrialRinging, store.TrialAnswered, store.TrialUnanswered, store.TrialForwarded, store.TrialFailed)
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: path, Role: auth.Manager, ID: "tryStaffNumber", Summary: "Ring the staff number, to see where it leads",
		Timeout: timeout, Logged: true, Faults: map[int]string{409: "It cannot be tried, or not yet."},
	}, func(r *web.Request, in apiNewTrial) (apiTrial, error) {
		trial, err := trials.Start(r.Context(), r.Branch.ID, in.Number, r.Who.Actor)
		if errors.Is(err, stafftrial.ErrCannotTry) {
			err = web.Fail(http.StatusConflict, "%s", err)
		}
		return trialOf(trial), err
	})
	web.API(a.Area, web.Route{
		Method: http.MethodGet, Path: path, Role: auth.Manager, ID: "getStaffTrial", Summary: "How the last trial of a staff number stands", Timeout: timeout,
	}, func(r *web.Request, _ web.None) (apiTrial, error) {
		trial, err := trials.Latest(r.Context(), r.Branch.ID)
		return trialOf(trial), err
	})
}
