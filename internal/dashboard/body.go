package dashboard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"voiced/internal/dashboard/problem"
)

const (
	maxBody     = 4096
	bodyTimeout = 10 * time.Second
)

func limitBody(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout)) // A writer with no deadlines still works.
}

// readJSON reads a request's body into v. If it reports false, it has answered.
func readJSON(w http.ResponseWriter, r *http.Request, v any) bool {
	limitBody(w, r)
	body, err := io.ReadAll(r.Body)
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		problem.Write(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over the limit of %d bytes", maxBody))
		return false
	}
	if err == nil {
		err = decode(bytes.TrimPrefix(body, []byte("\ufeff")), v)
	}
	if err != nil {
		problem.Write(w, http.StatusBadRequest, "the body cannot be used: "+strings.TrimPrefix(err.Error(), "json: "))
	}
	return err == nil
}

func decode(body []byte, v any) error {
	// Unlike a Decoder, this also refuses what follows the value.
	if err := json.Unmarshal(body, new(json.RawMessage)); err != nil {
		return fmt.Errorf("it is not JSON (%w)", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(v)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return errors.New("it must be a JSON object")
		}
		return fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	return err
}

func writeJSON(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(v) // It fails only if the client has gone.
}
