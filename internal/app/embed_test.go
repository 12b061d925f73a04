package app_test

import (
	"strings"
	"testing"
	"time"

	"voiced/internal/answer/answertest"
	"voiced/internal/app"
)

func TestACallFindsByMeaningInAMenuThatWasJustImported(t *testing.T) {
	s := startServer(t, func(cfg *app.Config) { cfg.EmbedURL = app.EmbedLocal })
	must(t, s.Store.SaveMenu(t.Context(), "demo", answertest.Menu(t)))
	// Until the menu is embedded, calls go on by words alone.
	for deadline := time.Now().Add(time.Minute); ; {
		c := s.typist(t)
		reply := c.types("where can I leave my car?") + c.types("two of the fizzy orange ones")
		if c.HangUp(); strings.Contains(reply, "Alder Lane") && strings.Contains(reply, "two aranciatas?") {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("the last call heard %q", reply)
		}
	}
}

func TestEmbedSettingsNameTheirFault(t *testing.T) {
	for settings, want := range map[app.EmbedSettings]string{
		{EmbedURL: "locale"}:                       "https://",
		{EmbedURL: "https://models.example/v1"}:    "needs VOICED_EMBED_MODEL",
		{EmbedModel: "small"}:                      "VOICED_EMBED_URL",
		{EmbedURL: "local", EmbedKey: "sk-secret"}: "VOICED_EMBED_URL",
	} {
		if err := (app.Settings{EmbedSettings: settings}).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", settings, err)
		}
	}
}
