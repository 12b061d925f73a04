// Command relay is the least that a phone agent can do, as a floor to measure
// against. It passes Twilio's audio to a recogniser frame by frame, answers
// each final transcript with a ready buffer, and stops it when speech starts.
package main

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/load/signal"
	"voiced/internal/load/standin"
)

var reply = base64.StdEncoding.EncodeToString(signal.Voice(nil, standin.StockReply))

func main() {
	listen := flag.String("listen", "", "the address to serve on")
	stt := flag.String("stt", "", "the recogniser's endpoint, with no query")
	flag.Parse()
	if *listen == "" || *stt == "" {
		log.Fatal("relay needs -listen and -stt")
	}
	http.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	http.HandleFunc("POST /twilio/voice", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/xml")
		fmt.Fprintf(w, `<Response><Connect><Stream url="ws://%s/media"/></Connect></Response>`, *listen)
	})
	http.HandleFunc("GET /media", func(w http.ResponseWriter, r *http.Request) {
		caller, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer caller.Close()
		recogniser, resp, err := new(websocket.Dialer).Dial(*stt+"?encoding=mulaw&sample_rate=8000&vad_events=true", nil)
		if err != nil {
			log.Print(err)
			return
		}
		defer resp.Body.Close()
		defer recogniser.Close()
		forward(caller, recogniser)
	})
	log.Fatal((&http.Server{Addr: *listen, ReadHeaderTimeout: 10 * time.Second}).ListenAndServe())
}

func forward(caller, recogniser *websocket.Conn) {
	for {
		var m struct {
			Event, StreamSid string
			Media            struct{ Payload []byte }
		}
		_, data, err := caller.ReadMessage()
		if err != nil || json.Unmarshal(data, &m) != nil || m.Event == "stop" {
			return
		}
		if m.Event == "start" {
			go answer(caller, recogniser, m.StreamSid)
		} else if m.Event == "media" && recogniser.WriteMessage(websocket.BinaryMessage, m.Media.Payload) != nil {
			return
		}
	}
}

// answer leaves a failed write to fail forward's next read.
func answer(caller, recogniser *websocket.Conn, streamSid string) {
	say := func() {
		_ = caller.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"event":"media","streamSid":%q,"media":{"payload":"%s"}}`, streamSid, reply))
	}
	for say(); ; {
		var m struct {
			Type    string
			Channel json.RawMessage
		}
		if recogniser.ReadJSON(&m) != nil {
			return
		}
		var channel struct{ Alternatives []struct{ Transcript string } }
		if m.Type == "SpeechStarted" {
			_ = caller.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"event":"clear","streamSid":%q}`, streamSid))
		} else if json.Unmarshal(m.Channel, &channel) == nil && len(channel.Alternatives) > 0 && channel.Alternatives[0].Transcript != "" {
			say()
		}
	}
}
