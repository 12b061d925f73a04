package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"voiced/internal/demo"
	"voiced/menu"
)

// tenfoldMenu is the diner's menu, with each item also in nine styles. The names overlap, as a long menu's do.
func tenfoldMenu() (*menu.Menu, error) {
	data, err := demo.Menu().MarshalJSON()
	if err != nil {
		return nil, err
	}
	var file map[string]any
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	plain := file["items"].([]any)
	items := plain
	for _, style := range []string{"Boston", "Denver", "Memphis", "Portland", "Savannah", "Tulsa", "Vermont", "Alaska", "Nevada"} {
		for _, item := range plain {
			styled := maps.Clone(item.(map[string]any))
			styled["sku"], styled["name"] = fmt.Sprint(style, "_", styled["sku"]), fmt.Sprint(style, " ", styled["name"])
			delete(styled, "aliases")
			delete(styled, "combo")
			items = append(items, styled)
		}
	}
	file["items"] = items
	if data, err = json.Marshal(file); err != nil {
		return nil, err
	}
	return menu.Parse(data)
}

func (t *trial) storedOrders(context.Context) error { return errors.New("not built yet") }
