package web

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"

	"voiced/internal/auth"
	"voiced/internal/dashboard/problem"
)

type object = map[string]any

// describe writes the API in OpenAPI 3.1.
func (s *Site) describe() []byte {
	named := newSchemas(s.enums)
	open := func(id, summary string, responses object) object {
		return object{"get": object{"operationId": id, "summary": summary, "security": []any{}, "responses": responses}}
	}
	paths := map[string]object{
		"/healthz": open("checkHealth", "Liveness", object{"200": object{"description": "The process is running."}}),
		"/readyz": open("checkReadiness", "Readiness", object{
			"200": object{"description": "The server can take calls."},
			"503": object{"description": "It cannot, and the body says why."},
		}),
	}
	for _, route := range s.routes {
		if route.inAPI() {
			if paths[route.Path] == nil {
				paths[route.Path] = object{}
			}
			paths[route.Path][strings.ToLower(route.Method)] = named.operation(route)
		}
	}
	document, err := json.Marshal(object{
		"openapi":  "3.1.0",
		"info":     object{"title": "voiced", "version": "1", "description": "Later releases may add fields to any response."},
		"paths":    paths,
		"security": []object{{"token": []any{}}},
		"components": object{
			"schemas":         named.all,
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer", "description": "A branch's API token, or the server's VOICED_API_TOKEN."}},
		},
	})
	must(err)
	return bytes.ReplaceAll(document, []byte("#/$defs/"), []byte("#/components/schemas/"))
}

func (s *schemas) operation(route Route) object {
	op := object{"operationId": route.ID, "summary": route.Summary, "tags": []string{route.Area}, "x-role": route.Role, "parameters": s.parameters(route)}
	if route.Description != "" {
		op["description"] = route.Description
	}
	if route.NoTokens {
		op["description"] = strings.TrimSpace(route.Description + " A branch's API token cannot use it.")
	}
	if route.Role == auth.Anyone {
		op["security"] = []any{}
	}
	if route.hasBody() {
		op["requestBody"] = object{"required": true, "content": s.content("application/json", route.in, false)}
	} else if route.Consumes != "" {
		op["requestBody"] = object{"required": true, "content": object{route.Consumes: object{}}}
	}
	success := object{"description": "Done."}
	if route.out != nil {
		success["content"] = s.content("application/json", route.out, true)
	} else if route.Produces != "" {
		success["content"] = object{route.Produces: object{}}
	}
	responses := object{strconv.Itoa(cmp.Or(route.Status, http.StatusOK)): success}
	for status, meaning := range faults(route) {
		responses[strconv.Itoa(status)] = object{"description": meaning, "content": s.content(problem.MediaType, reflect.TypeFor[problem.Problem](), true)}
	}
	op["responses"] = responses
	return op
}

func (s *schemas) parameters(route Route) []object {
	all := []object{}
	for _, name := range pathParams(route.Path) {
		p := object{"name": name, "in": "path", "required": true, "schema": object{"type": "string", "minLength": 1}}
		if name == "branch" {
			p["example"] = "demo"
		}
		all = append(all, p)
	}
	if route.in != nil && !route.hasBody() {
		query := s.resolve(s.reflect(route.in, false))
		for name, schema := range query.Properties.FromOldest() {
			all = append(all, object{"name": name, "in": "query", "required": slices.Contains(query.Required, name), "schema": schema})
		}
	}
	if route.writes() {
		all = append(all, object{
			"name": "Idempotency-Key", "in": "header", "schema": object{"type": "string", "pattern": validKey.String()},
			"description": "A repeat within 24 hours gets the first answer, and changes nothing.",
		})
	}
	return all
}

// faults adds to a route's own refusals those of the frame.
func faults(route Route) map[int]string {
	all := map[int]string{}
	if route.Role != auth.Anyone {
		all[401] = "The token is missing or wrong."
		all[403] = fmt.Sprintf("The credential is below the role %s, or its scope leaves this out.", route.Role)
		all[429] = "There are too many requests or streams."
		all[503] = "The database is not answering."
	}
	if strings.Contains(route.Path, "{") {
		all[404] = "What the path names does not exist, or is another restaurant's."
	}
	if route.in != nil || route.writes() {
		all[400] = "The input is bad, and the detail says how."
	}
	if route.writes() {
		all[409] = "The Idempotency-Key is in use for another request."
		all[413] = fmt.Sprintf("The body is over %d bytes.", route.MaxBody)
	}
	for status, meaning := range route.Faults {
		all[status] = strings.TrimSpace(meaning + " " + all[status])
	}
	return all
}

// schemas collects the named schemas that the description refers to.
type schemas struct {
	enums map[reflect.Type][]any
	all   map[string]*jsonschema.Schema
	types map[string]reflect.Type
}

func newSchemas(enums map[reflect.Type][]any) *schemas {
	return &schemas{enums, map[string]*jsonschema.Schema{}, map[string]reflect.Type{}}
}

func (s *schemas) content(mediaType string, t reflect.Type, answer bool) object {
	schema := *s.reflect(t, answer)
	schema.Version, schema.Definitions = "", nil
	return object{mediaType: object{"schema": &schema}}
}

// reflect describes a type. An answer may gain fields, and an input may have no others.
func (s *schemas) reflect(t reflect.Type, answer bool) *jsonschema.Schema {
	reflector := jsonschema.Reflector{
		Anonymous:                 true,
		AllowAdditionalProperties: answer,
		Namer:                     func(t reflect.Type) string { return s.name(t, answer) },
		Mapper: func(t reflect.Type) *jsonschema.Schema {
			if values := s.enums[t]; values != nil {
				return &jsonschema.Schema{Type: "string", Enum: values}
			}
			return nil
		},
	}
	schema := reflector.ReflectFromType(t)
	maps.Copy(s.all, schema.Definitions)
	return schema
}

func (s *schemas) resolve(schema *jsonschema.Schema) *jsonschema.Schema {
	return cmp.Or(s.all[path.Base(schema.Ref)], schema)
}

// name adds the package to the second of two types with one name.
func (s *schemas) name(t reflect.Type, answer bool) string {
	if t.Name() == "" {
		return ""
	}
	name := capital(strings.TrimPrefix(t.Name(), "api"))
	if !answer {
		name += "Input"
	}
	for s.types[name] != nil && s.types[name] != t {
		name = capital(path.Base(t.PkgPath())) + name
	}
	s.types[name] = t
	return name
}
