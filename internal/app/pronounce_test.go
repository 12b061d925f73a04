package app_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/phone"
	"voiced/internal/store/storetest"
	"voiced/menu"
)

func TestTheVoiceSaysANameAsItsOwnerSpeltIt(t *testing.T) {
	m, err := menu.Parse([]byte(`{"name": "Kyma", "pronunciation": "keema", "items": [{"sku": "G", "name": "gyro", "pronunciation": "yeero", "base_price": 9}]}`))
	must(t, err)
	db := storetest.Database(t)
	must(t, storetest.Open(t, db).SaveBranchAndMenu(t.Context(), branch.Branch{ID: "kyma", Name: m.Name}, m))
	var mu sync.Mutex
	var voiced strings.Builder
	s := startServer(t, func(cfg *app.Config) {
		cfg.DatabaseURL = db
		cfg.STTURL, cfg.TTSURL = app.NoSpeech(t, func(text string) {
			mu.Lock()
			defer mu.Unlock()
			voiced.WriteString(strings.ToLower(text) + "\n")
		})
	})
	c := s.dial(t, func(ctx context.Context, o phone.Options) (*phone.Call, error) {
		o.Branch = "kyma"
		return phone.DialBrowser(ctx, o)
	}, callerNumber)
	wantWords(t, c.reply().Text, "Kyma")
	wantWords(t, c.types("two gyros", "that's all", "Sam"), "two gyros", "eighteen dollars")

	mu.Lock()
	defer mu.Unlock()
	wantWords(t, voiced.String(), "keema", "two yeeros")
	if said := voiced.String(); strings.Contains(said, "gyro") || strings.Contains(said, "kyma") {
		t.Errorf("the voice was given a name as it is written:\n%s", said)
	}
}
