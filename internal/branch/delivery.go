package branch

import "voiced/menu"

// Delivery says where the branch delivers. With no Zones it does not.
type Delivery struct {
	Zones []Zone `json:"zones,omitempty"`
}

// Zone is the postcodes that share a fee and a minimum.
type Zone struct {
	// Postcodes are whole, or a start such as "SW1A" or "606*".
	Postcodes []string   `json:"postcodes"`
	Fee       menu.Money `json:"fee,omitempty"`
	// Minimum is the least that the food must come to.
	Minimum menu.Money `json:"minimum,omitempty"`
	// Minutes is how long the journey takes. Zero is the default: see Journey.
	Minutes int `json:"minutes,omitempty"`
}

func (Delivery) validate() error { return nil }
