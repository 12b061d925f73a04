package settings

import (
	"strings"
	"testing"

	"voiced/internal/auth"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/square/squaretest"
)

func TestAnOwnerConnectsSquare(t *testing.T) {
	s, square := webtest.New(t, mounts...), squaretest.New(t)
	tab := s.As(auth.Owner, "quay").Open(browsertest.Open(t), "/settings/receivers")
	tab.Click("[data-open=new-square]")
	tab.Type("#square [name=secret]", squaretest.Token)
	tab.Type("#square [name='options.location']", squaretest.Location)
	if browsertest.Eval[bool](tab, `document.forms.square.checkValidity()`) {
		t.Error("the form can be sent with nothing chosen for what Square hides")
	}
	webtest.Look(t, tab, "settings-square")
	tab.Click("#square [value=cash]")
	tab.Click("#square [value=pickup]")
	browsertest.Eval[string](tab, `document.forms.square.address.value = "`+square.URL+`"`)
	tab.Click("#square .primary")
	tab.WaitFor("#receiver-square", "127.0.0.1")
	tab.Click("#receiver-square [data-test]")
	tab.WaitFor("#receiver-square output", "It took the test")
	if n := square.Requests(squaretest.GetLocation); n != 1 {
		t.Errorf("Square was asked for the location %d times", n)
	}

	square.Renew("a-new-token")
	tab.Click("[data-open=square-token]")
	tab.Type("#square-token [name=secret]", "a-new-token\r")
	tab.WaitFor("body", "Replaced.")
	if answer := s.Call("POST", webtest.API+"/receivers/square/test", "", 200); !strings.Contains(answer, "accepted") {
		t.Errorf("with the new token: %s", answer)
	}
}
