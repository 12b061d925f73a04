package web

import (
	"cmp"
	"encoding/json"
	"net/http"
	"reflect"
	"sync"
)

// None is the input of a route that takes none, or the answer of one that gives none.
type None struct{}

// API adds a JSON route. In is a struct: the query of a GET or a DELETE, or
// else the body. It is checked against the schema that its json and jsonschema
// tags make, which is also the one in the description.
func API[In, Out any](a *Area, route Route, handle func(r *Request, in In) (Out, error)) {
	if route.out = reflect.TypeFor[Out](); route.out == reflect.TypeFor[None]() {
		route.out, route.Status = nil, http.StatusNoContent
	}
	Raw(a, route, func(w http.ResponseWriter, r *Request, in In) error {
		out, err := handle(r, in)
		if err != nil {
			return err
		}
		if route.out == nil {
			w.WriteHeader(route.Status)
			return nil
		}
		body, err := json.Marshal(out)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(cmp.Or(route.Status, http.StatusOK))
		_, _ = w.Write(append(body, '\n')) // It fails only if the client has gone.
		return nil
	})
}

// Raw is API for a route that writes its own answer, of the type route.Produces.
// With route.Consumes, In is the query.
func Raw[In any](a *Area, route Route, handle func(w http.ResponseWriter, r *Request, in In) error) {
	if route.in = reflect.TypeFor[In](); route.in == reflect.TypeFor[None]() {
		route.in = nil
	}
	reader := sync.OnceValue(func() *input { return a.inputOf(route.in) })
	a.Handle(route, func(w http.ResponseWriter, r *Request) error {
		var in In
		var err error
		switch {
		case route.in == nil:
		case route.hasBody():
			err = reader().readBody(r.body, &in)
		default:
			err = reader().readQuery(r.URL.RawQuery, &in)
		}
		if err != nil {
			return Fail(http.StatusBadRequest, "%s", err)
		}
		return handle(w, r, in)
	})
}

func (r Route) hasBody() bool {
	return r.in != nil && r.Consumes == "" && r.Method != http.MethodGet && r.Method != http.MethodDelete
}

// Enum lists the values of a string type, for the description and for checking input.
func Enum[T ~string](a *Area, values ...T) {
	var all []any
	for _, v := range values {
		all = append(all, string(v))
	}
	a.enums[reflect.TypeFor[T]()] = all
}

// List keeps an empty slice from being written as null.
func List[T any](items []T) []T { return append([]T{}, items...) }

// Paging is embedded in the input of a route that lists.
type Paging struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=200,default=50"`
	Cursor string `json:"cursor,omitempty" jsonschema:"maxLength=200" jsonschema_description:"Follow next rather than making one."`
}

// Size is how many to list.
func (p Paging) Size() int { return cmp.Or(p.Limit, 50) }

// Paged is embedded in the answer of a route that lists.
type Paged struct {
	Next *string `json:"next" jsonschema:"nullable" jsonschema_description:"The path of the next page, or null after the last."`
}

// Next gives this request's path and filters with another cursor. An empty cursor ends the list.
func (r *Request) Next(cursor string) Paged {
	if cursor == "" {
		return Paged{}
	}
	query := r.URL.Query()
	query.Set("cursor", cursor)
	return Paged{new(r.URL.EscapedPath() + "?" + query.Encode())}
}
