// Package demo holds the menu that `voiced dev` starts with.
package demo

import (
	_ "embed"
	"sync"

	"voiced/menu"
)

//go:embed diner.json
var diner []byte

// Menu returns the menu of a made-up diner.
var Menu = sync.OnceValue(func() *menu.Menu {
	m, err := menu.Parse(diner)
	if err != nil {
		panic("the embedded demo menu is invalid: " + err.Error())
	}
	return m
})
