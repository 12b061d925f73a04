package phone

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

type verb struct {
	XMLName xml.Name
	Action  string   `xml:"action,attr"`
	Text    string   `xml:",chardata"`
	Streams []stream `xml:"Stream"`
	Numbers []number `xml:"Number"`
	Timeout string   `xml:"timeout,attr"`
}

type number struct {
	URL  string `xml:"url,attr"`
	Text string `xml:",chardata"`
}

// callee is whom a Dial rings.
func (v verb) callee() number {
	if len(v.Numbers) > 0 {
		return v.Numbers[0]
	}
	return number{Text: v.Text}
}

type stream struct {
	URL        string      `xml:"url,attr"`
	Parameters []parameter `xml:"Parameter"`
}

type parameter struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// parseTwiML refuses what Twilio would, and any verb that the phone cannot run.
func parseTwiML(r io.Reader) ([]verb, error) {
	var doc struct {
		XMLName xml.Name `xml:"Response"`
		Verbs   []verb   `xml:",any"`
	}
	if err := xml.NewDecoder(r).Decode(&doc); err != nil {
		return nil, fmt.Errorf("bad TwiML: %w", err)
	}
	for _, v := range doc.Verbs {
		if err := v.check(); err != nil {
			return nil, fmt.Errorf("bad TwiML: <%s> %w", v.XMLName.Local, err)
		}
	}
	return doc.Verbs, nil
}

func (v verb) check() error {
	switch v.XMLName.Local {
	case "Hangup", "Reject", "Gather":
	case "Dial":
		if seconds, err := strconv.Atoi(cmp.Or(v.Timeout, "30")); err != nil || seconds < 5 || seconds > 600 {
			return errors.New("has a timeout outside 5 to 600")
		}
		if strings.TrimSpace(v.callee().Text) == "" {
			return errors.New("is empty")
		}
	case "Say":
		if strings.TrimSpace(v.Text) == "" {
			return errors.New("is empty")
		}
	case "Connect":
		if len(v.Streams) != 1 {
			return errors.New("must have one Stream")
		}
		if strings.Contains(v.Streams[0].URL, "?") {
			return errors.New("has a Stream whose URL has a query")
		}
		for _, p := range v.Streams[0].Parameters {
			if len(p.Name)+len(p.Value) >= 500 {
				return errors.New("has a Parameter of 500 characters or more")
			}
		}
	default:
		return errors.New("is not a verb that this phone knows")
	}
	return nil
}
