package pricelist

import (
	"regexp"
	"slices"
	"strings"

	"voiced/internal/sheet"
)

// offer is a price as written, and the size that it is for.
type offer struct{ size, price string }

var (
	notOffered = phrases("n a, na, x, none")
	offerGaps  = regexp.MustCompile(`[/|;:=()]|,(?: |$)| [-–] `)
	gluedPrice = regexp.MustCompile(`(\pL\.?)(\p{Sc}?\d)`)
	looseSign  = regexp.MustCompile(`(^|\pL |[^\d ] *)(\p{Sc}) (\d)|(\d) (\p{Sc})( |$)`)
	zero       = regexp.MustCompile(`^\p{Sc}? ?0(?:[.,]0+)? ?\p{Sc}?$`)
	slashed    = regexp.MustCompile(`[^()]+/[^()]+`)
)

// offers reads a row's prices: one a column, or several in a cell, as in "S 7.25 / L 11.50".
func (t *table) offers(line sheet.Row) (all []offer, sizeCell string) {
	sizeCell = t.cell(line, colSize)
	if n := line.Cell(t.at[colPieces]); sizeCell == "" && cents.MatchString(n) {
		sizeCell = pieces(n)
	}
	for _, c := range t.sizes {
		if line.Cell(c.at) == "" {
			c.at = t.fallback
		}
		text := line.Cell(c.at)
		if blank(text) || slices.Contains(notOffered, fold(text)) {
			continue
		}
		if c.namedAt > 0 {
			c.size = line.Cell(c.namedAt)
		}
		var several []offer
		if c.size == "" && len(text) < 200 && !isPrice(text) {
			if several = paired(sizesIn(sizeCell), text); several != nil {
				sizeCell = ""
			} else if several = paired(sizesIn(t.header.Cell(c.at)), text); several == nil {
				several = labelled(text)
			}
		}
		if all = append(all, several...); several == nil {
			all = append(all, offer{c.size, text})
		}
	}
	// Beside the prices of other sizes, a zero is a size that is not sold.
	if sold := slices.DeleteFunc(slices.Clone(all), func(o offer) bool { return zero.MatchString(o.price) }); len(sold) > 0 {
		all = sold
	}
	return all, sizeCell
}

// sizesIn reads "Pt. / Qt." or "Price (Half/Full)".
func sizesIn(text string) []string {
	sizes := strings.Split(slashed.FindString(priceInHeading.ReplaceAllString(text, "")), "/")
	for i := range sizes {
		if sizes[i] = strings.TrimSpace(sizes[i]); !isSize(sizes[i]) {
			return nil
		}
	}
	return sizes
}

// paired reads "220/400", if there are as many prices as sizes.
func paired(sizes []string, text string) (all []offer) {
	prices := strings.Split(text, "/")
	if len(prices) != len(sizes) {
		return nil
	}
	for i, price := range prices {
		if price = strings.TrimSpace(price); isPrice(price) {
			all = append(all, offer{sizes[i], price})
		} else if fold(price) != "" {
			return nil
		}
	}
	return all
}

// labelled reads prices that each have their size before them, or each after.
func labelled(text string) []offer {
	text = offerGaps.ReplaceAllString(gluedPrice.ReplaceAllString(text, "$1 $2"), " ")
	words := strings.Fields(looseSign.ReplaceAllString(text, "$1$2$3$4$5$6"))
	if len(words) > 24 {
		return nil
	}
	if all := takeOffers(words, false); all != nil {
		return all
	}
	if all := takeOffers(words, true); len(all) > 1 { // "2 L" alone may be litres.
		return all
	}
	return nil
}

func takeOffers(words []string, priceFirst bool) []offer {
	for n := 2; n <= min(4, len(words)); n++ {
		o := offer{strings.Join(words[:n-1], " "), words[n-1]}
		if priceFirst {
			o = offer{strings.Join(words[1:n], " "), words[0]}
		}
		if !plainAmount.MatchString(o.price) || !isSize(o.size) {
			continue
		}
		if rest := takeOffers(words[n:], priceFirst); rest != nil || n == len(words) {
			return append([]offer{o}, rest...)
		}
	}
	return nil
}
