package settings

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"voiced/internal/auth"
	"voiced/internal/courier"
	"voiced/internal/dashboard/web"
	"voiced/internal/printer"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

type apiReceivers struct {
	Receivers []apiReceiver `json:"receivers"`
	Kinds     []string      `json:"kinds" jsonschema_description:"The kinds that this server knows."`
}

type apiReceiver struct {
	Name            string `json:"name"`
	Kind            string `json:"kind"`
	Host            string `json:"host" jsonschema_description:"As much of the address as may be shown."`
	Deduplicates    bool   `json:"deduplicates"`
	CancelOnRefusal bool   `json:"cancel_on_refusal"`
	MaxAttempts     int    `json:"max_attempts"`
	DeadlineMinutes int    `json:"deadline_minutes"`
	Running         *bool  `json:"running,omitempty" jsonschema_description:"For a print relay, whether it has checked in within 40 seconds."`
	Trouble         string `json:"trouble,omitempty" jsonschema_description:"What is wrong with a print relay or its printer."`
}

// IsSquare is for the pages.
func (r apiReceiver) IsSquare() bool { return r.Kind == store.KindSquare }

type apiNewReceiver struct {
	Name            string            `json:"name" jsonschema:"pattern=^[a-z0-9][a-z0-9_-]*$,maxLength=63"`
	Kind            string            `json:"kind" jsonschema:"maxLength=40,example=webhook"`
	Address         string            `json:"address,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"It is encrypted, and only its host is shown again. A print relay has none."`
	Secret          string            `json:"secret,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"It is encrypted, and never shown again. A webhook with none is given one."`
	Options         map[string]string `json:"options,omitempty"`
	Deduplicates    bool              `json:"deduplicates,omitempty" jsonschema_description:"It drops a message whose key it has seen, so one in doubt can be sent again."`
	CancelOnRefusal bool              `json:"cancel_on_refusal,omitempty"`
	MaxAttempts     int               `json:"max_attempts,omitempty" jsonschema:"minimum=1,maximum=100"`
	DeadlineMinutes int               `json:"deadline_minutes,omitempty" jsonschema:"minimum=1,maximum=120"`
}

type apiReceiverChange struct {
	Secret  string            `json:"secret,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"Without it, the secret stays."`
	Options map[string]string `json:"options,omitempty" jsonschema_description:"One with no value is taken out, and the others stay."`
}

type apiAddedReceiver struct {
	Name   string `json:"name"`
	Secret string `json:"secret,omitempty" jsonschema_description:"The secret, if the server made it. It is not shown again."`
}

type apiTestResult struct {
	Outcome delivery.Outcome `json:"outcome" jsonschema:"enum=accepted,enum=refused,enum=unknown"`
	Detail  string           `json:"detail"`
}

func (a area) mountReceivers() {
	const path = web.Branch + "/receivers"
	web.API(a.Area, web.Route{Method: http.MethodGet, Path: path, Role: auth.Owner, ID: "listReceivers", Summary: "Where a branch's orders are sent"}, a.listReceivers)
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: path, Role: auth.Owner, ID: "addReceiver", Summary: "Add a receiver",
		Status: http.StatusCreated, MaxBody: 16 << 10, Logged: true, Secret: true,
	}, a.addReceiver)
	web.API(a.Area, web.Route{
		Method: http.MethodPatch, Path: path + "/{name}", Role: auth.Owner, ID: "changeReceiver", Summary: "Give a receiver a new secret or other options",
		MaxBody: 16 << 10, Logged: true, Secret: true,
	}, func(r *web.Request, in apiReceiverChange) (web.None, error) {
		return web.None{}, fromCourier(a.Courier.ChangeReceiver(r.Context(), r.Branch.ID, r.Param("name"), in.Secret, in.Options, r.Who.Actor), http.StatusBadRequest)
	})
	web.API(a.Area, web.Route{
		Method: http.MethodDelete, Path: path + "/{name}", Role: auth.Owner, ID: "removeReceiver", Summary: "Remove a receiver", Logged: true,
	}, func(r *web.Request, none web.None) (web.None, error) {
		return none, a.Store.RemoveReceiver(r.Context(), r.Branch.ID, r.Param("name"), r.Who.Actor)
	})
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: path + "/{name}/test", Role: auth.Owner, ID: "testReceiver", Summary: "Send a receiver a sample ticket",
		Timeout: 14 * time.Second, Logged: true, Faults: map[int]string{409: "Its settings cannot be opened."},
	}, a.testReceiver)
}

func (a area) listReceivers(r *web.Request, _ web.None) (apiReceivers, error) {
	stored, err := a.Store.Receivers(r.Context(), r.Branch.ID)
	if err != nil {
		return apiReceivers{}, err
	}
	relays, err := a.Store.Relays(r.Context(), r.Branch.ID)
	all := apiReceivers{[]apiReceiver{}, web.List(a.receiverKinds)}
	for _, s := range stored {
		shown := apiReceiver{s.Name, s.Kind, s.Host, s.Deduplicates, s.CancelOnRefusal, s.MaxAttempts, s.DeadlineMinutes, nil, ""}
		if i := slices.IndexFunc(relays, func(relay store.Relay) bool { return relay.ReceiverID == s.ID }); i >= 0 {
			shown.Running, shown.Trouble = &relays[i].Running, printer.Trouble(relays[i])
		}
		all.Receivers = append(all.Receivers, shown)
	}
	return all, err
}

func (a area) addReceiver(r *web.Request, in apiNewReceiver) (apiAddedReceiver, error) {
	secret, err := a.Courier.AddReceiver(r.Context(), store.Receiver{
		Branch: r.Branch.ID, Name: in.Name, Kind: in.Kind, Deduplicates: in.Deduplicates, CancelOnRefusal: in.CancelOnRefusal,
		MaxAttempts: in.MaxAttempts, DeadlineMinutes: in.DeadlineMinutes,
	}, courier.Settings{Address: in.Address, Secret: in.Secret, Options: in.Options}, r.Who.Actor)
	return apiAddedReceiver{in.Name, secret}, fromCourier(err, http.StatusBadRequest)
}

func (a area) testReceiver(r *web.Request, _ web.None) (apiTestResult, error) {
	result, err := a.Courier.TestReceiver(r.Context(), r.Branch.ID, r.Param("name"), r.Who.Actor)
	return apiTestResult{cmp.Or(result.Outcome, delivery.Unknown), result.Detail}, fromCourier(err, http.StatusConflict)
}

// fromCourier passes on the courier's own errors, which are written for owners and quote no secret.
func fromCourier(err error, status int) error {
	_, database := errors.AsType[*pgconn.PgError](err)
	if known, _ := web.Meaning(err); err == nil || database || known != http.StatusInternalServerError {
		return err
	}
	return web.Fail(status, "%s", err)
}
