// Package storetest gives tests a store with a branch in it, and a link to a
// server that fails on cue.
package storetest

import (
	"context"
	"crypto/rand"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/menu"
)

const pizzeria = `{"name": "Test Pizzeria", "currency": "USD",
 "modifier_groups": [
  {"id": "top", "name": "toppings", "options": [{"id": "cheese", "name": "cheese"}, {"id": "olives", "name": "olives", "price": "1.50"}]},
  {"id": "drink", "name": "drink", "max": 1, "options": [{"id": "cola", "name": "cola", "modifier_groups": ["cup"]}]},
  {"id": "cup", "name": "cup", "min": 1, "max": 1, "default": "small", "options": [{"id": "small", "name": "small"}, {"id": "tall", "name": "tall"}]}],
 "items": [
  {"sku": "PIZZA", "name": "pizza", "base_price": "10.00", "modifier_groups": ["top", "drink"], "includes": ["cheese"]},
  {"sku": "PIE", "name": "apple pie", "base_price": "4.00"}]}`

// Menu has a PIE, and a PIZZA that includes top/cheese and may have top/olives
// and drink/cola, which comes in cup/small or cup/tall.
func Menu(t testing.TB) *menu.Menu {
	t.Helper()
	m, err := menu.Parse([]byte(pizzeria))
	Must(t, err)
	return m
}

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Open opens the database as one more node, until the test ends.
func Open(t testing.TB, url string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), url)
	Must(t, err)
	t.Cleanup(s.Close)
	return s
}

// Seeded is Open, with a branch "main" in Chicago that has Menu.
func Seeded(t testing.TB, url string) *store.Store {
	t.Helper()
	s := Open(t, url)
	Must(t, s.SaveBranchAndMenu(t.Context(), branch.Branch{ID: "main", Name: "Main Street", TimeZone: "America/Chicago"}, Menu(t)))
	return s
}

// Call begins a call to a branch.
func Call(t testing.TB, s *store.Store, branchID string) *store.CallLog {
	t.Helper()
	log, err := s.BeginCall(t.Context(), store.Call{ID: rand.Text(), Branch: branchID, Line: "test", At: time.Now()})
	Must(t, err)
	return log
}

// SQL connects to the database behind the store's back.
func SQL(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	Must(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}
