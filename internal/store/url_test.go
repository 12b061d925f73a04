package store

import (
	"strings"
	"testing"
)

// Connection errors show the host, the user and the database.
func TestNoPartOfAPasswordIsTakenForAnAddress(t *testing.T) {
	for _, sign := range "@/?#:%& " {
		for _, start := range []string{"open", "123"} {
			url := "postgres://app:" + start + string(sign) + "sesame@127.0.0.1:5432/voiced"
			config, err := parseURL(url)
			var shown string
			if err != nil {
				shown = err.Error()
			} else {
				shown = config.ConnConfig.Host + config.ConnConfig.User + config.ConnConfig.Database
			}
			if strings.Contains(shown, "sesame") || err == nil && config.ConnConfig.Host != "127.0.0.1" {
				t.Errorf("%s shows as %s", url, shown)
			}
		}
	}
}
