package branch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"voiced/menu"
)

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

// The limits of Delivery.
const (
	MaxZones = 20
	// MaxPostcodes is for one zone.
	MaxPostcodes = 200
	// MaxJourney is in minutes.
	MaxJourney = 180
)

const defaultJourney = 20 * time.Minute

// Journey is how long a delivery takes once the food is ready.
func (z Zone) Journey() time.Duration {
	return cmp.Or(time.Duration(z.Minutes)*time.Minute, defaultJourney)
}

// Offered reports whether the branch delivers at all.
func (d Delivery) Offered() bool { return len(d.Zones) > 0 }

// ZoneOf finds the zone of a postcode in any letter case and spacing. Where several hold it, the longest match wins.
func (d Delivery) ZoneOf(postcode string) (zone Zone, ok bool) {
	code, longest := compact(postcode), 0
	british := britishCode.FindStringSubmatch(code)
	for _, z := range d.Zones {
		for _, pattern := range z.Postcodes {
			n := len(compact(strings.TrimSuffix(pattern, "*")))
			if n > longest && (british == nil && holds(pattern, code) || british != nil && holdsBritish(pattern, british[1], british[2])) {
				zone, longest = z, n
			}
		}
	}
	return zone, longest > 0
}

var (
	britishCode  = regexp.MustCompile(`^([A-Z]{1,2}\d[A-Z\d]?)(\d[A-Z]{2})?$`)
	validPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9 -]{0,10}\*?$`)
)

func compact(postcode string) string {
	return strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(postcode, "-", " ")), ""))
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// holds matches a code that is not British. Without a star, a pattern of digits does not end in the middle of a number.
func holds(pattern, code string) bool {
	start, starred := strings.CutSuffix(compact(pattern), "*")
	rest, ok := strings.CutPrefix(code, start)
	if !ok || starred || rest == "" {
		return ok
	}
	zipPlusFour := len(start) == 5 && len(rest) == 4
	return zipPlusFour || !isDigit(rest[0]) || strings.Trim(start, "0123456789") != ""
}

// holdsBritish matches by whole parts, with or without a star: N is not NW1, and SW1 is SW1A but not SW10.
func holdsBritish(pattern, outward, inward string) bool {
	pattern = strings.ToUpper(strings.TrimSuffix(pattern, "*"))
	if parts := strings.Fields(pattern); len(parts) == 2 && parts[0] == outward && isDigit(parts[1][0]) {
		return strings.HasPrefix(inward, parts[1])
	} else if len(parts) == 2 && isDigit(parts[1][0]) && strings.ContainsAny(parts[0], "0123456789") {
		return false // a sector of another district
	}
	start := compact(pattern)
	if rest, ok := strings.CutPrefix(outward, start); ok && start != "" {
		return rest == "" || isDigit(rest[0]) != isDigit(start[len(start)-1])
	}
	return start == outward+inward
}

// Validate names what is wrong.
func (z Zone) Validate() error {
	switch {
	case len(z.Postcodes) == 0:
		return errors.New("it needs a postcode")
	case len(z.Postcodes) > MaxPostcodes:
		return tooMany(len(z.Postcodes), "postcodes", MaxPostcodes)
	case z.Minutes < 0 || z.Minutes > MaxJourney:
		return fmt.Errorf("a journey of %d minutes is outside 1 to %d", z.Minutes, MaxJourney)
	}
	for _, pattern := range z.Postcodes {
		if !validPattern.MatchString(pattern) {
			return fmt.Errorf("%.20q is not a postcode, or the start of one such as SW1 or 606*", pattern)
		}
	}
	return checkAmounts(z.Fee, z.Minimum)
}

func (d Delivery) validate() error {
	if err := checkEach(d.Zones, "delivery zones", MaxZones, Zone.Validate); err != nil {
		return err
	}
	zoneOf := map[string]int{}
	for i, z := range d.Zones {
		for _, pattern := range z.Postcodes {
			if other, seen := zoneOf[strings.ToUpper(pattern)]; seen && other != i {
				return fmt.Errorf("the postcode %s is in two delivery zones", pattern)
			}
			zoneOf[strings.ToUpper(pattern)] = i
		}
	}
	return nil
}
