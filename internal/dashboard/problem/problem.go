// Package problem writes the API's errors, as RFC 9457 problem details.
package problem

import (
	"encoding/json"
	"net/http"
)

// MediaType is the content type of every error of the API.
const MediaType = "application/problem+json"

// Problem is the body of an error.
type Problem struct {
	Title  string `json:"title" jsonschema_description:"The name of the HTTP status."`
	Status int    `json:"status" jsonschema_description:"The HTTP status."`
	Detail string `json:"detail" jsonschema_description:"The cause, in words for a person."`
}

// Write answers a request with an error.
func Write(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", MediaType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(Problem{http.StatusText(status), status, detail}) // it fails only if the client has gone
}
