package dashboard

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/invopop/jsonschema"

	"voiced/internal/dashboard/problem"
	"voiced/internal/store"
	"voiced/order"
)

type object = map[string]any

var statuses = []any{store.StatusNew, store.StatusPreparing, store.StatusReady, store.StatusDone, store.StatusCancelled}

var enums = map[reflect.Type][]any{
	reflect.TypeFor[store.Status](): statuses,
	reflect.TypeFor[order.Amount](): {order.Light, order.Extra},
	reflect.TypeFor[order.Part]():   {order.FirstHalf, order.SecondHalf, order.Side},
}

func serveDescription(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, description())
}

// description is the API in OpenAPI 3.1.
var description = sync.OnceValue(func() json.RawMessage {
	s := schemas{}
	text := object{"type": "string"}
	branchID := object{"name": "branch", "in": "path", "required": true, "schema": text, "example": "demo"}
	once := object{
		"name": "Idempotency-Key", "in": "header", "schema": object{"type": "string", "minLength": 1, "maxLength": 255},
		"description": "For 24 hours, a repeat with the same key gets the first response.",
	}
	open := func(id, summary string, responses object) object {
		return object{"get": object{"operationId": id, "summary": summary, "security": []any{}, "responses": responses}}
	}
	paths := object{
		"/api/v1/branches/{branch}/orders": object{"get": object{
			"operationId": "listOrders",
			"summary":     "Confirmed orders, each once at its latest revision, newest first",
			"parameters": []object{
				branchID,
				{"name": "limit", "in": "query", "schema": object{"type": "integer", "minimum": 1, "maximum": store.MaxPage, "default": defaultPage}},
				{"name": "cursor", "in": "query", "schema": text, "description": "Follow `next` rather than making one."},
			},
			"responses": s.responses("A page of orders.", apiOrderPage{}, map[int]string{
				400: "The limit or the cursor is bad.",
				404: "There is no such branch.",
			}),
		}},
		"/api/v1/branches/{branch}/orders/{order}/advance": object{"post": object{
			"operationId": "advanceOrder",
			"summary":     "Give an order another status",
			"description": "It may go back, to undo a slip, but a cancelled order stays cancelled.",
			"parameters":  []object{branchID, {"name": "order", "in": "path", "required": true, "schema": text}, once},
			"requestBody": object{"required": true, "content": s.content("application/json", apiAdvance{}, false)},
			"responses": s.responses("The order as it now is.", apiOrder{}, map[int]string{
				400: "The body is bad.",
				403: "A page of another site sent it, with a browser's cookie.",
				404: "There is no such branch or order.",
				409: "The order has changed since that version, or was cancelled; or the Idempotency-Key is another request's.",
				413: fmt.Sprintf("The body is over %d bytes.", maxBody),
			}),
		}},
		"/api/v1/openapi.json": open("describeAPI", "This description", object{
			"200": object{"description": "An OpenAPI document.", "content": object{"application/json": object{"schema": object{"type": "object"}}}},
		}),
		"/healthz": open("checkHealth", "Liveness", object{"200": object{"description": "The process is running."}}),
		"/readyz": open("checkReadiness", "Readiness", object{
			"200": object{"description": "The server can take calls."},
			"503": object{"description": "It cannot, and the body says why."},
		}),
	}
	document, err := json.Marshal(object{
		"openapi":  "3.1.0",
		"info":     object{"title": "voiced", "version": "1", "description": "Later releases may add fields to any response."},
		"paths":    paths,
		"security": []object{{"token": []any{}}},
		"components": object{
			"schemas":         s,
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer", "description": "The server's VOICED_API_TOKEN."}},
		},
	})
	if err != nil {
		panic(err) // Nothing in it comes from outside.
	}
	return bytes.ReplaceAll(document, []byte("#/$defs/"), []byte("#/components/schemas/"))
})

// schemas collects the named schemas that the description refers to.
type schemas map[string]*jsonschema.Schema

// content describes a body of v's type. An extensible one may gain fields.
func (s schemas) content(mediaType string, v any, extensible bool) object {
	reflector := jsonschema.Reflector{
		Anonymous:                 true,
		AllowAdditionalProperties: extensible,
		Namer:                     func(t reflect.Type) string { return strings.TrimPrefix(t.Name(), "api") },
		Mapper: func(t reflect.Type) *jsonschema.Schema {
			if values := enums[t]; values != nil {
				return &jsonschema.Schema{Type: "string", Enum: values}
			}
			return nil
		},
	}
	schema := reflector.Reflect(v)
	maps.Copy(s, schema.Definitions)
	return object{mediaType: object{"schema": object{"$ref": schema.Ref}}}
}

// responses adds the errors that every route with a credential has.
func (s schemas) responses(summary string, body any, faults map[int]string) object {
	faults[401] = "The token is missing or wrong."
	faults[503] = "The database is not answering."
	all := object{"200": object{"description": summary, "content": s.content("application/json", body, true)}}
	for status, meaning := range faults {
		all[strconv.Itoa(status)] = object{"description": meaning, "content": s.content(problem.MediaType, problem.Problem{}, true)}
	}
	return all
}
