package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/nyaruka/phonenumbers"

	"voiced/telephony/sip"
)

// SIPSettings are the settings of the SIP line.
type SIPSettings struct {
	SIPListen        string        `group:"SIP" name:"sip-listen" env:"VOICED_SIP_LISTEN" placeholder:"ADDR" help:"The host:port for SIP over UDP and TCP. Without it SIP is off."`
	SIPAllow         string        `group:"SIP" name:"sip-allow" env:"VOICED_SIP_ALLOW" placeholder:"LIST" help:"The addresses and networks whose calls are admitted, with commas between."`
	SIPUsername      string        `group:"SIP" name:"sip-username" env:"VOICED_SIP_USERNAME" placeholder:"NAME" help:"With the password, admits a trunk from any address."`
	SIPPassword      string        `group:"SIP" name:"sip-password" env:"VOICED_SIP_PASSWORD" placeholder:"SECRET" help:"The password that a trunk must give."`
	SIPPublicAddress string        `group:"SIP" name:"sip-public-address" env:"VOICED_SIP_PUBLIC_ADDRESS" placeholder:"HOST" help:"The IP address or name that peers reach this machine at, behind a NAT."`
	SIPRTPPorts      string        `group:"SIP" name:"sip-rtp-ports" env:"VOICED_SIP_RTP_PORTS" placeholder:"MIN-MAX" help:"The UDP ports for audio. By default, 10000-19999."`
	SIPMediaTimeout  time.Duration `group:"SIP" name:"sip-media-timeout" env:"VOICED_SIP_MEDIA_TIMEOUT" placeholder:"TIME" help:"Ends a call on which no audio arrives. By default, 30s."`
	SIPCountry       string        `group:"SIP" name:"sip-country" env:"VOICED_SIP_COUNTRY" placeholder:"CODE" help:"The country of numbers that come without a country code. By default, US."`
	SIPBranch        string        `group:"SIP" name:"sip-branch" env:"VOICED_SIP_BRANCH" placeholder:"ID" help:"The branch for the registered extension's calls, or with none for every SIP call."`

	SIPRegister         string `group:"SIP" name:"sip-register" env:"VOICED_SIP_REGISTER" placeholder:"URI" help:"An extension to register as, such as sip:101@pbx.example.com."`
	SIPRegisterUsername string `group:"SIP" name:"sip-register-username" env:"VOICED_SIP_REGISTER_USERNAME" placeholder:"NAME" help:"The extension's user name, if it is not the one in the URI."`
	SIPRegisterPassword string `group:"SIP" name:"sip-register-password" env:"VOICED_SIP_REGISTER_PASSWORD" placeholder:"SECRET" help:"The extension's password."`

	SIPTLSListen   string `group:"SIP" name:"sip-tls-listen" env:"VOICED_SIP_TLS_LISTEN" placeholder:"ADDR" help:"The host:port for SIP over TLS."`
	SIPTLSCert     string `group:"SIP" name:"sip-tls-cert" env:"VOICED_SIP_TLS_CERT" placeholder:"FILE" help:"The certificate chain, in PEM."`
	SIPTLSKey      string `group:"SIP" name:"sip-tls-key" env:"VOICED_SIP_TLS_KEY" placeholder:"FILE" help:"The certificate's key, in PEM."`
	SIPTLSCA       string `group:"SIP" name:"sip-tls-ca" env:"VOICED_SIP_TLS_CA" placeholder:"FILE" help:"Who signed the PBX's certificate, in PEM, if the system does not know them."`
	SIPRequireSRTP bool   `group:"SIP" name:"sip-require-srtp" env:"VOICED_SIP_REQUIRE_SRTP" help:"Refuse calls whose audio would not be encrypted."`
}

var hostName = regexp.MustCompile(`^([A-Za-z0-9-]+\.)*[A-Za-z][A-Za-z0-9-]*$`)

// sipConfig reads the settings, and names the first that is wrong.
func (s SIPSettings) sipConfig() (cfg sip.Config, err error) {
	cfg = sip.Config{
		Listen: s.SIPListen, ListenTLS: s.SIPTLSListen, PublicAddress: s.SIPPublicAddress, RequireSRTP: s.SIPRequireSRTP,
		MediaTimeout: s.SIPMediaTimeout, Username: s.SIPUsername, Password: s.SIPPassword,
		Branch: s.SIPBranch, Country: strings.ToUpper(s.SIPCountry),
		Register: sip.Registration{URI: s.SIPRegister, Username: s.SIPRegisterUsername, Password: s.SIPRegisterPassword},
	}
	public, _ := netip.ParseAddr(s.SIPPublicAddress)
	var problem string
	switch {
	case s == SIPSettings{}:
		return cfg, nil
	case s.SIPListen == "":
		problem = "the other SIP settings need VOICED_SIP_LISTEN, such as 0.0.0.0:5060"
	case !isHostPort(s.SIPListen):
		problem = "VOICED_SIP_LISTEN must be host:port, such as 0.0.0.0:5060"
	case s.SIPTLSListen != "" && (!isHostPort(s.SIPTLSListen) || s.SIPTLSListen == s.SIPListen):
		problem = "VOICED_SIP_TLS_LISTEN must be a host:port of its own, such as 0.0.0.0:5061"
	case (s.SIPTLSListen == "") != (s.SIPTLSCert == "") || (s.SIPTLSCert == "") != (s.SIPTLSKey == ""):
		problem = "VOICED_SIP_TLS_LISTEN, VOICED_SIP_TLS_CERT and VOICED_SIP_TLS_KEY go together"
	case (s.SIPUsername == "") != (s.SIPPassword == ""):
		problem = "VOICED_SIP_USERNAME and VOICED_SIP_PASSWORD go together"
	case s.SIPPublicAddress != "" && (public.IsUnspecified() || !public.IsValid() && !hostName.MatchString(s.SIPPublicAddress)):
		problem = "VOICED_SIP_PUBLIC_ADDRESS must be an IP address or a host name, with no port"
	case s.SIPMediaTimeout != 0 && s.SIPMediaTimeout < time.Second:
		problem = "VOICED_SIP_MEDIA_TIMEOUT must be at least 1s"
	case cfg.Country != "" && phonenumbers.GetCountryCodeForRegion(cfg.Country) == 0:
		problem = "VOICED_SIP_COUNTRY must be a country's two letters, such as US or GB"
	case s.SIPRegister == "" && s.SIPRegisterUsername+s.SIPRegisterPassword != "":
		problem = "VOICED_SIP_REGISTER_USERNAME and VOICED_SIP_REGISTER_PASSWORD need VOICED_SIP_REGISTER"
	case s.SIPRegister != "" && cfg.Register.Check() != nil:
		problem = "VOICED_SIP_REGISTER: " + cfg.Register.Check().Error()
	}
	if problem != "" {
		return cfg, errors.New(problem)
	}
	if cfg.MinPort, cfg.MaxPort, err = portRange(s.SIPRTPPorts); err != nil {
		return cfg, err
	}
	if cfg.Allow, err = sipNetworks(s.SIPAllow); err != nil {
		return cfg, err
	}
	cfg.TLS, err = s.sipTLS()
	return cfg, err
}

func isHostPort(address string) bool {
	_, port, err := net.SplitHostPort(address)
	_, badPort := strconv.ParseUint(port, 10, 16)
	return cmp.Or(err, badPort) == nil
}

func portRange(given string) (first, last uint16, err error) {
	if given == "" {
		return 0, 0, nil
	}
	from, to, _ := strings.Cut(given, "-")
	low, badLow := strconv.ParseUint(strings.TrimSpace(from), 10, 16)
	high, badHigh := strconv.ParseUint(strings.TrimSpace(to), 10, 16)
	if badLow != nil || badHigh != nil || low < 1024 || low > high&^1 {
		return 0, 0, errors.New("VOICED_SIP_RTP_PORTS must be a range such as 10000-19999, from 1024 to 65535, with an even port in it")
	}
	return uint16(low), uint16(high), nil
}

func sipNetworks(list string) (allowed []netip.Prefix, err error) {
	for entry := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		network, err := netip.ParsePrefix(entry)
		if ip, bad := netip.ParseAddr(entry); bad == nil {
			network = netip.PrefixFrom(ip.Unmap(), ip.Unmap().BitLen())
		} else if err != nil {
			return nil, fmt.Errorf("VOICED_SIP_ALLOW: %q is neither an IP address nor a network such as 192.0.2.0/24", entry)
		}
		allowed = append(allowed, network)
	}
	return allowed, nil
}

func (s SIPSettings) sipTLS() (*tls.Config, error) {
	config := &tls.Config{}
	if s.SIPTLSCert != "" {
		first, err := tls.LoadX509KeyPair(s.SIPTLSCert, s.SIPTLSKey)
		if err != nil {
			return nil, fmt.Errorf("VOICED_SIP_TLS_CERT and VOICED_SIP_TLS_KEY: %w", err)
		}
		// Read for each connection, so that a renewal needs no restart.
		config.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			if latest, err := tls.LoadX509KeyPair(s.SIPTLSCert, s.SIPTLSKey); err == nil {
				return &latest, nil
			}
			return &first, nil
		}
	}
	if s.SIPTLSCA != "" {
		pem, err := os.ReadFile(s.SIPTLSCA)
		if err != nil {
			return nil, fmt.Errorf("VOICED_SIP_TLS_CA: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("VOICED_SIP_TLS_CA: %s holds no certificate in PEM", s.SIPTLSCA)
		}
	}
	return config, nil
}

// openSIP binds the SIP line's addresses, if it is on.
func (a *App) openSIP(ctx context.Context) error {
	cfg, err := a.cfg.sipConfig()
	if err != nil || cfg.Listen == "" {
		return err
	}
	if a.cfg.SIPLoopback {
		cfg.Allow = append(cfg.Allow, netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128"))
	}
	cfg.Handler, cfg.Admit, cfg.Logger = a.answerSIP, a.admitPhone, a.cfg.Log
	cfg.Ready = func() error { return a.seats.refusal() }
	if a.sip, err = sip.Listen(ctx, cfg); err != nil {
		return fmt.Errorf("SIP cannot start: %w", err)
	}
	a.closers = append(a.closers, a.sip.Close)
	if len(cfg.Allow) == 0 && cfg.Password == "" && cfg.Register.URI == "" {
		a.cfg.Log.Warn("none of VOICED_SIP_ALLOW, VOICED_SIP_PASSWORD and VOICED_SIP_REGISTER is set, so every SIP call is refused")
	}
	return nil
}

// serveSIP returns once ctx has ended, and every SIP call with it.
func (a *App) serveSIP(ctx context.Context) {
	if a.sip != nil {
		a.cfg.Log.Info("serving SIP", "address", a.sip.Addr().String())
		a.sip.Serve(ctx)
	}
}
