package phone

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestARefusalIsToldInWords(t *testing.T) {
	for _, body := range []string{`{"title": "Not Found", "detail": "no such branch"}`, "no such branch\n"} {
		err := statusError(&http.Response{StatusCode: http.StatusNotFound, Body: io.NopCloser(strings.NewReader(body))})
		if err.Error() != "the server answered 404 Not Found: no such branch" {
			t.Errorf("%s: %v", body, err)
		}
	}
}
