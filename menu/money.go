package menu

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// Money is an amount in a currency's minor units, such as cents.
type Money int64

// maxPrice keeps every sum over a cart far from overflow.
const maxPrice Money = 1_000_000_000

// Currency is an ISO 4217 code in capitals.
type Currency string

// Decimals is the number of digits that ISO 4217 gives the currency's minor unit.
func (c Currency) Decimals() int {
	switch c {
	case "BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "VND", "VUV", "XAF", "XOF", "XPF":
		return 0
	case "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND":
		return 3
	}
	return 2
}

// Format writes an amount as a plain decimal, such as "12.50".
func (c Currency) Format(m Money) string {
	digits, negative := strings.CutPrefix(strconv.FormatInt(int64(m), 10), "-")
	if d := c.Decimals(); d > 0 {
		digits = strings.Repeat("0", max(0, d+1-len(digits))) + digits
		digits = digits[:len(digits)-d] + "." + digits[len(digits)-d:]
	}
	if negative {
		return "-" + digits
	}
	return digits
}

var decimal = regexp.MustCompile(`^[+-]?(\d{1,20}(\.\d{0,20})?|\.\d{1,20})([eE][+-]?\d{1,2})?$`)

// Parse reads a plain decimal exactly. It refuses what it would have to round.
func (c Currency) Parse(s string) (Money, error) {
	s = strings.TrimSpace(s)
	amount, ok := new(big.Rat), decimal.MatchString(s)
	if ok {
		_, ok = amount.SetString(s)
	}
	if !ok {
		return 0, fmt.Errorf("%q is not an amount: write digits and a decimal point only, like %q", s, c.Format(1250))
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(c.Decimals())), nil)
	amount.Mul(amount, new(big.Rat).SetInt(unit))
	if !amount.IsInt() {
		return 0, fmt.Errorf("%q has more decimals than the %d of %s", s, c.Decimals(), c)
	}
	if amount.Num().CmpAbs(big.NewInt(int64(maxPrice))) > 0 {
		return 0, errors.New("the amount is over the limit of " + c.Format(maxPrice))
	}
	return Money(amount.Num().Int64()), nil
}

// half rounds away from zero.
func half(m Money) Money { return m/2 + m%2 }

// Cost is the price of some portions of the option, plus "extra" if that was
// asked for, on the whole item or on one half of it.
func (o *Option) Cost(portions int, extra, onHalf bool) Money {
	portion, more := o.Price, o.ExtraPrice
	if onHalf {
		portion, more = o.HalfPrice, half(o.ExtraPrice)
		if o.ExtraPrice == o.Price {
			more = o.HalfPrice
		}
	}
	cost := portion * Money(portions)
	if extra {
		cost += more
	}
	return cost
}
