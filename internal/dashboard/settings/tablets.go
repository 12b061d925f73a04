package settings

import (
	"net/http"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
)

type apiTablets struct {
	Tablets []apiTablet `json:"tablets"`
}

type apiTablet struct {
	ID       string     `json:"id"`
	Name     string     `json:"name"`
	PairedAt time.Time  `json:"paired_at"`
	LastUsed *time.Time `json:"last_used,omitempty" jsonschema_description:"To within 5 minutes."`
}

type apiNewTablet struct {
	Name string `json:"name" jsonschema:"minLength=1,maxLength=80"`
}

type apiPairing struct {
	Code      string    `json:"code" jsonschema_description:"It works once, and is not shown again."`
	Page      string    `json:"page" jsonschema_description:"Where to type it, on the tablet."`
	ExpiresAt time.Time `json:"expires_at"`
}

func (a area) mountTablets() {
	web.API(a.Area, web.Route{Method: http.MethodGet, Path: web.Branch + "/tablets", Role: auth.Manager, ID: "listTablets", Summary: "A branch's paired tablets"}, a.listTablets)
	web.API(a.Area, issuing("/tablets", auth.Manager, "offerPairing", "Make a code that pairs a kitchen tablet"), func(r *web.Request, in apiNewTablet) (apiPairing, error) {
		issued, err := a.Guard.OfferPairing(r.Context(), r.Who.Actor, r.Branch.ID, in.Name)
		return apiPairing{issued.Secret, a.link(r, issued).Link, issued.ExpiresAt.UTC()}, err
	})
	web.API(a.Area, granting(http.MethodDelete, "/tablets/{tablet}", auth.Manager, "unpairTablet", "Sign a tablet out"),
		func(r *web.Request, none web.None) (web.None, error) {
			return none, a.Store.Revoke(r.Context(), r.Branch.ID, string(auth.KindTablet), r.Param("tablet"))
		})
}

func (a area) listTablets(r *web.Request, _ web.None) (apiTablets, error) {
	stored, err := a.Store.Credentials(r.Context(), r.Branch.ID, string(auth.KindTablet))
	all := apiTablets{[]apiTablet{}}
	for _, c := range stored {
		all.Tablets = append(all.Tablets, apiTablet{c.ID, c.Name, c.MadeAt.UTC(), c.UsedAt})
	}
	return all, err
}
