package twilio

import "encoding/xml"

// response is TwiML. Its verbs run in the order of these fields.
type response struct {
	XMLName xml.Name  `xml:"Response"`
	Say     string    `xml:"Say,omitempty"`
	Connect *connect  `xml:"Connect"`
	Dial    *dial     `xml:"Dial"`
	Hangup  *struct{} `xml:"Hangup"`
}

type connect struct {
	Action string `xml:"action,attr"`
	Stream stream `xml:"Stream"`
}

type stream struct {
	URL       string    `xml:"url,attr"`
	Parameter parameter `xml:"Parameter"`
}

type parameter struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type dial struct {
	Action string `xml:"action,attr"`
	Number string `xml:",chardata"`
}

// hangUp ends the call, after Twilio's own voice has said any words.
func hangUp(words string) response { return response{Say: words, Hangup: &struct{}{}} }
