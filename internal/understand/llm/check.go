package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

var failureWords = map[failure]string{
	timedOut:    "it did not answer in time",
	unreachable: "no connection could be made",
	rateLimited: "the account is at its rate limit, or out of credit",
	"http_400":  "it refused the request: the model must take a JSON Schema as its response format",
	"http_401":  "the key was not accepted",
	"http_403":  "the key may not use this model",
	"http_404":  "the path or the model does not exist",
}

// Check makes one request with a turn's instructions and schema. Its error holds none of the endpoint's words.
func (c *Client) Check(ctx context.Context) error {
	answer, failed := c.complete(ctx, `The menu and the cart are empty. The caller said: "Hello."`)
	switch {
	case failureWords[failed] != "":
		return errors.New(failureWords[failed])
	case failed != "":
		return fmt.Errorf("its answer could not be used (%s)", strings.ReplaceAll(string(failed), "_", " "))
	case !json.Valid([]byte(answer)):
		return errors.New("its answer is not JSON: the model must take a JSON Schema as its response format")
	}
	return nil
}
