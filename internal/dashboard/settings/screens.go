package settings

import (
	"slices"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
)

type approver struct {
	ID, Name string
	Chosen   bool
}

type approval struct {
	apiSettings
	People []approver
}

// approvers lists those who could approve, and any others that the rules name.
func (a area) approvers(r *web.Request) (any, error) {
	settings, err := a.showSettings(r, web.None{})
	if err != nil {
		return nil, err
	}
	people, err := a.Store.People(r.Context(), r.Branch.ID)
	own := approval{apiSettings: settings}
	for _, id := range settings.Approvers {
		own.People = append(own.People, approver{id, id + " (not a manager here)", true})
	}
	for _, p := range people {
		if at := slices.Index(settings.Approvers, p.ID); !auth.Role(p.Roles[r.Branch.ID]).Includes(auth.Manager) {
			continue
		} else if at >= 0 {
			own.People[at].Name = p.Name
		} else {
			own.People = append(own.People, approver{p.ID, p.Name, false})
		}
	}
	return own, err
}
