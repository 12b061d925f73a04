package secret

import (
	"bytes"
	"testing"
)

func TestASecretOpensOnlyWithItsKeyAndOwner(t *testing.T) {
	const key Key = "a key that is only for tests"
	sealed, err := key.Seal([]byte("whsec"), "pos")
	if err != nil || bytes.Contains(sealed, []byte("whsec")) {
		t.Fatalf("sealed as %q, %v", sealed, err)
	}
	if plain, err := (key + "\n").Open(sealed, "pos"); err != nil || string(plain) != "whsec" {
		t.Errorf("opened as %q, %v", plain, err)
	}
	for _, wrong := range []struct {
		key    Key
		sealed []byte
		owner  string
	}{{key + "x", sealed, "pos"}, {"", sealed, "pos"}, {key, sealed, "printer"}, {key, sealed[:9], "pos"}, {key, nil, "pos"}} {
		if _, err := wrong.key.Open(wrong.sealed, wrong.owner); err == nil {
			t.Errorf("%q opened", wrong)
		}
	}
	if _, err := Key("short").Seal(nil, "pos"); err == nil {
		t.Error("a short key was used")
	}
}
