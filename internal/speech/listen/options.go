package listen

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"voiced/internal/audio"
)

const (
	maxTermTokens = 500
	maxKeywords   = 100
	maxWait       = time.Minute
)

// options are a stream's query parameters. Waits are in bytes of audio, and zero when they are off.
type options struct {
	interim, speechEvents, punctuate bool
	endpointing, utteranceEnd        int
	terms                            []string
}

func parseOptions(rawQuery string) (options, error) {
	o := options{endpointing: tail}
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return o, fmt.Errorf("the query is malformed: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		values := query[name]
		if len(values) > 1 && name != "keyterm" && name != "keywords" && name != "tag" {
			return o, fmt.Errorf("%.40q is given more than once", name)
		}
		for _, value := range values {
			if err := o.set(name, value); err != nil {
				return o, fmt.Errorf("%.40q=%.40q: %w", name, value, err)
			}
		}
	}
	nova3 := strings.HasPrefix(query.Get("model"), "nova-3")
	switch {
	case !query.Has("encoding") || !query.Has("sample_rate"):
		return o, errors.New("encoding=mulaw and sample_rate=8000 are required")
	case o.utteranceEnd > 0 && !o.interim:
		return o, errors.New("utterance_end_ms needs interim_results=true")
	case query.Has("keyterm") && !nova3:
		return o, errors.New("keyterm needs model=nova-3")
	case query.Has("keywords") && nova3:
		return o, errors.New("keywords does not work with nova-3: use keyterm")
	case len(query["keywords"]) > maxKeywords:
		return o, fmt.Errorf("more than the limit of %d keywords", maxKeywords)
	case countTokens(o.terms) > maxTermTokens:
		return o, fmt.Errorf("the key terms hold more than the limit of %d tokens", maxTermTokens)
	}
	return o, nil
}

func (o *options) set(name, value string) (err error) {
	switch name {
	case "model":
		return require(value != "" && !strings.HasPrefix(value, "flux"), "must name a model of /v1/listen, such as nova-3")
	case "language":
		return require(value == "en" || strings.HasPrefix(value, "en-"), "only English is recognised")
	case "encoding":
		return require(value == "mulaw", "only mulaw is accepted")
	case "sample_rate":
		return require(value == "8000", "only 8000 is accepted")
	case "channels":
		return require(value == "1", "only 1 is accepted")
	case "interim_results":
		o.interim, err = parseBool(value)
	case "vad_events":
		o.speechEvents, err = parseBool(value)
	case "punctuate", "smart_format":
		var on bool
		on, err = parseBool(value)
		o.punctuate = o.punctuate || on
	case "numerals", "no_delay", "mip_opt_out":
		_, err = parseBool(value)
	case "endpointing":
		if value == "false" {
			o.endpointing = 0
		} else if value != "true" {
			o.endpointing, err = parseWait(value)
		}
	case "utterance_end_ms":
		o.utteranceEnd, err = parseWait(value)
	case "keywords":
		value, _, _ = strings.Cut(value, ":")
		fallthrough
	case "keyterm":
		o.terms = append(o.terms, value)
		return require(strings.TrimSpace(value) != "", "must not be empty")
	case "tag":
	default:
		return errors.New("this server has no such parameter")
	}
	return err
}

func require(ok bool, otherwise string) error {
	if ok {
		return nil
	}
	return errors.New(otherwise)
}

func parseBool(value string) (bool, error) {
	return value == "true", require(value == "true" || value == "false", "must be true or false")
}

// parseWait reads milliseconds. A wait shorter than tail would end an utterance inside a word.
func parseWait(value string) (int, error) {
	ms, err := strconv.Atoi(value)
	if err != nil || ms < 0 || int64(ms) > maxWait.Milliseconds() {
		return 0, fmt.Errorf("must be a number of milliseconds up to %d", maxWait.Milliseconds())
	}
	return max(tail, audio.Bytes(time.Duration(ms)*time.Millisecond)), nil
}

// countTokens uses the usual four bytes to a token, since Deepgram does not publish its tokeniser.
func countTokens(terms []string) (tokens int) {
	for _, term := range terms {
		for word := range strings.FieldsSeq(term) {
			tokens += (len(word) + 3) / 4
		}
	}
	return tokens
}
