package twilio

import "encoding/xml"

// response is TwiML. Its verbs run in the order of these fields.
type response struct {
	XMLName xml.Name  `xml:"Response"`
	Say     string    `xml:"Say,omitempty"`
	Gather  *gather   `xml:"Gather"`
	Reject  *reject   `xml:"Reject"`
	Connect *connect  `xml:"Connect"`
	Dial    *dial     `xml:"Dial"`
	Hangup  *struct{} `xml:"Hangup"`
	// elsewhere is no TwiML, but a request to try another node.
	elsewhere bool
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
	Action  string `xml:"action,attr"`
	Timeout int    `xml:"timeout,attr"`
	// AnswerOnBridge leaves a call that is not yet answered ringing.
	AnswerOnBridge bool   `xml:"answerOnBridge,attr,omitempty"`
	Number         number `xml:"Number"`
}

type number struct {
	// URL runs for the person called, before the two are joined.
	URL    string `xml:"url,attr,omitempty"`
	Digits string `xml:",chardata"`
}

type gather struct {
	Action    string `xml:"action,attr"`
	NumDigits int    `xml:"numDigits,attr"`
	// FinishOnKey is empty, so that # counts as a key too.
	FinishOnKey string `xml:"finishOnKey,attr"`
	Timeout     int    `xml:"timeout,attr"`
	Say         string `xml:"Say"`
}

type reject struct {
	Reason string `xml:"reason,attr"`
}

// hangUp ends the call, after Twilio's own voice has said any words.
func hangUp(words string) response { return response{Say: words, Hangup: &struct{}{}} }
