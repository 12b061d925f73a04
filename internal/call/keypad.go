package call

import (
	"time"

	"voiced/internal/dialog"
)

const (
	keyPause  = 3 * time.Second
	maxDigits = 15
)

// keypad gathers the digits of a phone number into one turn.
type keypad struct {
	turn dialog.Turn
	last time.Time
}

func isDigit(key string) bool { return len(key) == 1 && key[0] >= '0' && key[0] <= '9' }

// press takes a key. A # ends the number, and a * starts it again.
func (k *keypad) press(key, heard string, now time.Time) {
	k.last = now
	switch {
	case key == "*":
		k.turn = dialog.Turn{}
	case key == "#":
		k.last = time.Time{}
	case !k.open():
		k.turn = dialog.Turn{Keys: key, Heard: heard}
	default:
		k.turn.Keys += key
	}
}

func (k *keypad) open() bool { return k.turn.Keys != "" }

// take returns the number once it is whole.
func (k *keypad) take(now time.Time) (dialog.Turn, bool) {
	if !k.open() || now.Sub(k.last) < keyPause && len(k.turn.Keys) < maxDigits {
		return dialog.Turn{}, false
	}
	turn := k.turn
	k.turn = dialog.Turn{}
	return turn, true
}
