package menus

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"time"

	"voiced/internal/audio"
	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/order"
	"voiced/stt"
)

// maxClip is the longest recording, and maxClipBytes its size at the line's own rate in 16 bits, with a header.
const (
	maxClip      = 30 * time.Second
	maxClipBytes = 512 << 10
)

func (a area) mountTrial() {
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/menu/try", Role: auth.Manager, Logged: true, Secret: true, MaxBody: 64 << 10, Timeout: slow,
		ID: "tryOrder", Summary: "Rehearse a call from its first turn, which places and stores nothing",
	}, a.try)
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/menu/hear", Role: auth.Manager, Logged: true, Secret: true, Consumes: "audio/wav", MaxBody: maxClipBytes, Timeout: maxClip,
		ID: "hearClip", Summary: "What the recogniser makes of a clip of up to 30 s",
		Faults: map[int]string{422: "The clip cannot be read, or is too long.", 424: "The recogniser is not answering."},
	}, a.hear)
}

type apiTrial struct {
	Turns []apiWords `json:"turns" jsonschema:"maxItems=40"`
}

type apiWords struct {
	Text string `json:"text" jsonschema:"maxLength=1000"`
}

type apiTrialResult struct {
	Turns    []eval.Exchange    `json:"turns"`
	Ticket   []order.TicketLine `json:"ticket"`
	Total    string             `json:"total"`
	Currency string             `json:"currency"`
	Ended    bool               `json:"ended" jsonschema_description:"Turns after the end are left out."`
}

func (a area) agent(r *web.Request) (*dialog.Agent, error) {
	if r.Branch.MenuVersion == "" {
		return nil, errNoMenu
	}
	if a.trial.Agent != nil {
		return a.trial.Agent(r.Context(), r.Branch.MenuVersion)
	}
	m, err := a.Store.Menu(r.Context(), r.Branch.MenuVersion)
	if err != nil {
		return nil, err
	}
	return dialog.NewAgent(m), nil
}

func (a area) try(r *web.Request, in apiTrial) (result apiTrialResult, err error) {
	agent, err := a.agent(r)
	if err != nil {
		return result, err
	}
	call, err := eval.Begin(r.Context(), agent, r.Branch.Name, nil)
	if err != nil {
		return result, err
	}
	// An owner tries things out of hours, so the branch is always open.
	call.Branch = branch.Snapshot{SoldOut: r.Branch.SoldOut, Branch: branch.Branch{
		Name: r.Branch.Name, TimeZone: r.Branch.TimeZone, Address: r.Branch.Address, WaitMinutes: r.Branch.WaitMinutes,
		Specials: r.Branch.Specials, Promotions: r.Branch.Promotions, StaffNumber: call.Branch.StaffNumber,
	}}
	result.Turns = []eval.Exchange{}
	for i := 0; i < len(in.Turns) && !result.Ended; i++ {
		if err := errors.Join(r.Context().Err(), call.Say(r.Context(), in.Turns[i].Text)); err != nil {
			return result, err
		}
		result.Turns, result.Ended = append(result.Turns, eval.Exchange{Heard: in.Turns[i].Text, Reply: call.Reply.Text()}), call.State().Ending != ""
	}
	cart := call.Reply.Cart
	result.Ticket, result.Total, result.Currency = web.List(cart.Lines), cart.Total, cart.Currency
	return result, nil
}

func (a area) hear(r *web.Request, _ web.None) (apiWords, error) {
	agent, err := a.agent(r)
	if err != nil {
		return apiWords{}, err
	}
	file, err := io.ReadAll(r.Body)
	if err != nil {
		return apiWords{}, err
	}
	clip, err := audio.ReadWAV(bytes.NewReader(file))
	if err != nil {
		return apiWords{}, web.Fail(http.StatusUnprocessableEntity, "%s", err)
	}
	if audio.Duration(len(clip)) > maxClip {
		return apiWords{}, web.Fail(http.StatusUnprocessableEntity, "the clip is over the limit of %s", maxClip)
	}
	words, err := stt.Transcribe(r.Context(), a.trial.Recognizer, clip, agent.KeyTerms())
	if err != nil {
		a.Log.WarnContext(r.Context(), "a clip could not be recognised", "error", err)
		return apiWords{}, web.Fail(http.StatusFailedDependency, "speech recognition is not answering: type the words instead")
	}
	return apiWords{words}, nil
}
