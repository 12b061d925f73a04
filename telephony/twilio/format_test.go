package twilio

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"reflect"
	"testing"
)

var (
	frame      = bytes.Repeat([]byte{0xFF, 0x12, 0x9C, 0x7E}, 40)
	mediaFrame = []byte(`{"event":"media","sequenceNumber":"4","media":{"track":"inbound","chunk":"2","timestamp":"20","payload":"` +
		base64.StdEncoding.EncodeToString(frame) + `"},"streamSid":"MZ0123456789abcdef0123456789abcdef"}`)
)

func TestUsualFramesTakeTheFastPath(t *testing.T) {
	for _, msg := range []string{
		`{"event":"media","sequenceNumber":"4","media":{"track":"inbound","chunk":"2","timestamp":"20","payload":"AAEC"},"streamSid":"MZ1"}`,
		`{"media": {"payload": "AAEC"}, "streamSid": "MZ1", "event": "media"}` + "\n",
	} {
		if payload, ok := scanMedia([]byte(msg)); !ok || string(payload) != "AAEC" {
			t.Errorf("%s: got %q, %v", msg, payload, ok)
		}
	}
}

func TestAFrameIsKeptUntilItIsRecycled(t *testing.T) {
	decode := func(audio []byte) []byte {
		t.Helper()
		event, err := audioEvent(base64.StdEncoding.AppendEncode(nil, audio))
		if err != nil || !bytes.Equal(event.Audio, audio) {
			t.Fatalf("%x was decoded as %x, %v", audio, event.Audio, err)
		}
		return event.Audio
	}
	kept := decode(frame)
	for size := 150; size < 170; size++ {
		line{}.Recycle(decode(bytes.Repeat([]byte{byte(size)}, size)))
	}
	if !bytes.Equal(kept, frame) {
		t.Errorf("a frame that was kept became %x", kept)
	}
}

func FuzzDecodeAgreesWithEncodingJSON(f *testing.F) {
	f.Add(mediaFrame)
	for _, msg := range []string{
		`{"event":"media","media":{"payload":"AA\/C"}}`,
		`{"event":"media","media":{"payload":"AA` + "\n" + `EC"}}`,
		`{"event":"media","media":{"payload":"AAEC","payload":"AQID"},"media":{"chunk":"1"}}`,
		`{"event":"media","media":{"payload":"AAEC"},"event":"stop"}`,
		`{"event":"media","media":{"payload":"AAEC","PAYLOAD":"AQID"}}`,
		`{"event":"media","media":{"track":"outbound","payload":"AAEC"}}`,
		`{"event":"media","media":{"payload":"AAEC","chunk":1}}`,
		`{"event":"media","media":{"payload":"AAE"}}`,
		`{"event":"media","media":{"payload":"AAEC",}}`,
		`{"event":"media","media":{"payload":"AAEC"}}}`,
		`{"event":"media"}`,
		`{"event":"dtmf","dtmf":{"digit":"5"}}`,
	} {
		f.Add([]byte(msg))
	}
	f.Fuzz(func(t *testing.T, msg []byte) {
		got, gotErr := format{}.Decode(msg, false)
		want, wantErr := decodeAny(msg, false)
		if !reflect.DeepEqual(got, want) || !errors.Is(gotErr, wantErr) {
			t.Errorf("got %+v, %v; encoding/json gives %+v, %v", got, gotErr, want, wantErr)
		}
	})
}

func marshalMedia(streamSid string, audio []byte) ([]byte, error) {
	type media struct {
		Payload []byte `json:"payload"`
	}
	return json.Marshal(struct {
		Event     string `json:"event"`
		StreamSid string `json:"streamSid"`
		Media     media  `json:"media"`
	}{"media", streamSid, media{audio}})
}

func FuzzAudioAgreesWithEncodingJSON(f *testing.F) {
	f.Add("MZ1", frame)
	f.Add(`"<\`, []byte{1})
	f.Fuzz(func(t *testing.T, streamSid string, audio []byte) {
		got, _ := newFormat(streamSid).Audio(nil, audio)
		if want, err := marshalMedia(streamSid, append([]byte{}, audio...)); !bytes.Equal(got, want) {
			t.Errorf("got %s, want %s, %v", got, want, err)
		}
	})
}

func BenchmarkMediaFrame(b *testing.B) {
	const sid = "MZ0123456789abcdef0123456789abcdef"
	f := newFormat(sid)
	var scratch []byte
	for _, c := range []struct {
		name string
		run  func() error
	}{
		{"read/ours", func() error {
			event, err := f.Decode(mediaFrame, false)
			line{}.Recycle(event.Audio)
			return err
		}},
		{"read/json", func() error { _, err := decodeAny(mediaFrame, false); return err }},
		{"write/ours", func() error { scratch, _ = f.Audio(scratch[:0], frame); return nil }},
		{"write/json", func() error { _, err := marshalMedia(sid, frame); return err }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := c.run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
