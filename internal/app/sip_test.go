package app_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/app"
	"voiced/internal/audio"
	"voiced/internal/speech/speechtest"
	"voiced/internal/testenv"
	"voiced/order"
)

// softphone is baresip, which shares no code with our SIP line. It speaks from
// WAV files, and records what it hears.
type softphone struct {
	t       *testing.T
	dir     string
	control net.Conn
	printed *logLines
	// listened is how much of the recording has been taken, in samples.
	listened int
}

// startSoftphone offers only A-law, over SRTP.
func startSoftphone(t *testing.T, path string) *softphone {
	p := &softphone{t: t, dir: t.TempDir(), printed: &logLines{}}
	listen, control := "127.0.0.1:"+testenv.FreePort(t), "127.0.0.1:"+testenv.FreePort(t)
	config := fmt.Sprintf("sip_listen %s\nctrl_tcp_listen %s\nnet_interface 127.0.0.1\nsnd_path %s\n"+
		"audio_source aufile,%s\naudio_player aubridge,nowhere\naudio_alert aubridge,alert\nmodule_path %s\n",
		listen, control, p.dir, p.wav(nil), filepath.Join(filepath.Dir(path), "../lib/baresip/modules"))
	for _, module := range []string{"g711", "srtp", "aufile", "aubridge", "sndfile"} {
		config += "module " + module + ".so\n"
	}
	config += "module_app account.so\nmodule_app menu.so\nmodule_app ctrl_tcp.so\n"
	account := fmt.Sprintf("<sip:%s@%s>;regint=0;audio_codecs=PCMA;mediaenc=srtp-mand\n", callerNumber, listen)
	must(t, os.WriteFile(filepath.Join(p.dir, "config"), []byte(config), 0o600))
	must(t, os.WriteFile(filepath.Join(p.dir, "accounts"), []byte(account), 0o600))

	cmd := exec.CommandContext(t.Context(), path, "-4", "-f", p.dir)
	cmd.Stdout, cmd.Stderr = p.printed, p.printed
	must(t, cmd.Start())
	t.Cleanup(func() {
		if _ = cmd.Wait(); t.Failed() {
			t.Log(p.printed)
		}
	})
	await(t, "baresip listens", func() bool {
		var err error
		p.control, err = net.Dial("tcp", control)
		return err == nil
	})
	t.Cleanup(func() { _ = p.control.Close() })
	go func() { _, _ = io.Copy(p.printed, p.control) }()
	return p
}

// wav ends in a long silence, because baresip hangs up at the end of a file.
func (p *softphone) wav(speech []byte) string {
	file, err := os.CreateTemp(p.dir, "say-*.wav")
	must(p.t, err)
	must(p.t, audio.WriteWAV(file, slices.Concat(speech, bytes.Repeat([]byte{audio.Silence}, audio.Bytes(2*time.Minute)))))
	must(p.t, file.Close())
	return file.Name()
}

func (p *softphone) do(command, params string) {
	message := fmt.Sprintf(`{"command":%q,"params":%q}`, command, params)
	_, err := fmt.Fprintf(p.control, "%d:%s,", len(message), message)
	must(p.t, err)
}

func (p *softphone) says(words string) {
	p.t.Helper()
	p.do("ausrc", "aufile,"+p.wav(speechtest.Say(p.t, words)))
	p.reply()
}

// reply waits for sound and then quiet, as a caller does.
func (p *softphone) reply() (sound []byte) {
	p.t.Helper()
	const header, pause, audible, quiet = 44, 3 * audio.Rate / 2, -50, -65
	await(p.t, "baresip has heard a reply", func() bool {
		time.Sleep(100 * time.Millisecond)
		recordings, _ := filepath.Glob(filepath.Join(p.dir, "*-dec.wav"))
		if len(recordings) == 0 {
			return false
		}
		file, err := os.ReadFile(recordings[0])
		must(p.t, err)
		file = file[min(len(file), header+2*p.listened):]
		samples := make([]int16, len(file)/2)
		_, err = binary.Decode(file, binary.LittleEndian, samples)
		must(p.t, err)
		sound = audio.Encode(samples)
		return len(sound) > pause && audio.Level(sound) > audible && audio.Level(sound[len(sound)-pause:]) < quiet
	})
	p.listened += len(sound)
	return sound
}

func TestASpokenSIPCallSurvivesATransferAndMakesOneTicket(t *testing.T) {
	baresip, address := testenv.Program(t, "baresip", "baresip-core"), "127.0.0.1:"+testenv.FreePort(t)
	var logged logLines
	s := startServer(t, func(c *app.Config) {
		c.SIPListen, c.SIPLoopback = address, true
		c.Log = slog.New(slog.NewTextHandler(io.MultiWriter(t.Output(), &logged), nil))
	})
	p := startSoftphone(t, baresip)
	p.do("dial", "sip:"+dinerNumber+"@"+address)
	wantWords(t, transcribe(t, p.reply()), "automated")
	p.says("I would like two cheeseburgers with no onions.")

	// The staff's number is in baresip's own domain, where nobody has it.
	p.do("sndcode", "0")
	await(t, "the caller is back", func() bool { return strings.Contains(transcribe(t, p.reply()), "pick up") })

	p.says("No, that is all, thank you.")
	p.says("My name is Michael.")
	if orders := s.orders(t); len(orders) != 0 {
		t.Fatalf("before the yes, the kitchen has %+v", orders)
	}
	// On a slow machine a yes may cut into the read-back, which is then read again.
	for tries := 0; tries < 3 && len(s.orders(t)) == 0; tries++ {
		p.says("Yes, that is right.")
	}
	p.do("hangup", "")
	await(t, "the call has ended", func() bool { return strings.Contains(logged.String(), "call ended") })
	if strings.Contains(logged.String(), callerNumber[2:]) {
		t.Error("the log holds the caller's number")
	}
	s.wantOrder(t, "19.00", order.Line{SKU: "CHEESEBURGER", Quantity: 2, Modifiers: []order.Modifier{{ID: "onions", Without: true}}})
}

func TestSIPSettingsNameTheirFault(t *testing.T) {
	notPEM := filepath.Join(t.TempDir(), "ca")
	must(t, os.WriteFile(notPEM, []byte("hello"), 0o600))
	good := app.SIPSettings{
		SIPListen: ":5060", SIPAllow: "192.0.2.0/24, 2001:db8::1", SIPRTPPorts: "10000 - 10001", SIPCountry: "gb",
		SIPPublicAddress: "sip.example.com", SIPRegister: "sip:101@pbx.example.com:5061;transport=TLS",
	}
	must(t, app.Settings{SIPSettings: good}.Check())
	for _, c := range []struct {
		name  string
		spoil func(*app.SIPSettings)
	}{
		{"LISTEN", func(s *app.SIPSettings) { s.SIPListen = "" }},
		{"LISTEN", func(s *app.SIPSettings) { s.SIPListen = "5060" }},
		{"ALLOW", func(s *app.SIPSettings) { s.SIPAllow = "trunk.example.com" }},
		{"PASSWORD", func(s *app.SIPSettings) { s.SIPPassword = "hunter2" }},
		{"PUBLIC_ADDRESS", func(s *app.SIPSettings) { s.SIPPublicAddress = "192.0.2.1:5060" }},
		{"PUBLIC_ADDRESS", func(s *app.SIPSettings) { s.SIPPublicAddress = "192.0.2.300" }},
		{"RTP_PORTS", func(s *app.SIPSettings) { s.SIPRTPPorts = "20000-10000" }},
		{"RTP_PORTS", func(s *app.SIPSettings) { s.SIPRTPPorts = "10001-10001" }},
		{"MEDIA_TIMEOUT", func(s *app.SIPSettings) { s.SIPMediaTimeout = -1 }},
		{"COUNTRY", func(s *app.SIPSettings) { s.SIPCountry = "UK" }},
		{"REGISTER", func(s *app.SIPSettings) { s.SIPRegister = "pbx.example.com" }},
		{"REGISTER", func(s *app.SIPSettings) { s.SIPRegister = "sip:101:hunter2@pbx.example.com" }},
		{"REGISTER", func(s *app.SIPSettings) { s.SIPRegister = "sip:101@pbx.example.com;transport=ws" }},
		{"TLS_CERT", func(s *app.SIPSettings) { s.SIPTLSListen = ":5061" }},
		{"TLS_KEY", func(s *app.SIPSettings) { s.SIPTLSListen, s.SIPTLSCert, s.SIPTLSKey = ":5061", notPEM, notPEM }},
		{"TLS_CA", func(s *app.SIPSettings) { s.SIPTLSCA = notPEM }},
	} {
		bad := good
		c.spoil(&bad)
		if err := (app.Settings{SIPSettings: bad}).Check(); err == nil || !strings.Contains(err.Error(), "VOICED_SIP_"+c.name) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v gave %v, want a word on VOICED_SIP_%s", bad, err, c.name)
		}
	}
}
