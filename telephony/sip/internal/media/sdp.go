package media

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
)

const (
	maxSections = 16
	// noType is no payload type, since those have seven bits.
	noType = 0xFF
)

// The directions, as the writer of a description sees them.
const (
	sendRecv = "sendrecv"
	sendOnly = "sendonly"
	recvOnly = "recvonly"
	inactive = "inactive"
)

var opposite = map[string]string{sendRecv: sendRecv, sendOnly: recvOnly, recvOnly: sendOnly, inactive: inactive}

// section is one m= line of a description, and what applies to it.
type section struct {
	kind, proto string
	formats     []string
	ip          netip.Addr // Invalid if it was a name, or left out.
	port        uint16
	direction   string
	rtpmap      map[string]string
	crypto      []string
}

// parseSDP reads what is needed and skips the rest, in any order, since phones
// and gateways write much that a strict parser refuses.
func parseSDP(body []byte) ([]section, error) {
	all := []section{{direction: sendRecv, rtpmap: map[string]string{}}} // The session's own comes first.
	for line := range strings.Lines(string(body)) {
		at := &all[len(all)-1]
		kind, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		name, rest, _ := strings.Cut(value, ":")
		fields := strings.Fields(value)
		switch {
		case kind == "m":
			if len(fields) < 4 || len(all) > maxSections {
				return nil, errors.New("an m= line is malformed, or there are too many")
			}
			first, _, _ := strings.Cut(fields[1], "/")
			port, err := strconv.ParseUint(first, 10, 16)
			if err != nil {
				return nil, errors.New("an m= line has a bad port")
			}
			all = append(all, section{
				kind: fields[0], port: uint16(port), proto: fields[2], formats: fields[3:],
				ip: all[0].ip, direction: all[0].direction, rtpmap: map[string]string{},
			})
		case kind == "c" && len(fields) == 3:
			ip, _ := netip.ParseAddr(fields[2])
			at.ip = ip.Unmap()
		case kind != "a":
		case opposite[value] != "":
			at.direction = value
		case name == "crypto":
			at.crypto = append(at.crypto, rest)
		case name == "rtpmap":
			if f := strings.Fields(rest); len(f) == 2 {
				at.rtpmap[f[0]] = strings.TrimSuffix(strings.ToUpper(f[1]), "/1")
			}
		}
	}
	return all[1:], nil
}

// terms are what was agreed for the audio.
type terms struct {
	sections []section
	index    int // Of the audio's section.
	// voice and keys are payload types.
	voice, keys uint8
	alaw        bool
	cipher      cipher // Zero for plain RTP.
}

func (t terms) audio() section { return t.sections[t.index] }

// choose takes the first section that can be served, and its first G.711 law.
func choose(body []byte, mustEncrypt bool) (terms, error) {
	sections, err := parseSDP(body)
	if err != nil {
		return terms{}, err
	}
	err = errors.New("there is no audio over RTP/AVP or RTP/SAVP")
	for i, s := range sections {
		if s.kind != "audio" || s.port == 0 || s.proto != "RTP/AVP" && s.proto != "RTP/SAVP" {
			continue
		}
		t := terms{sections: sections, index: i, voice: noType, keys: noType, cipher: firstCipher(s.crypto)}
		for _, format := range s.formats {
			n, bad := strconv.ParseUint(format, 10, 7)
			switch name := cmp.Or(s.rtpmap[format], staticTypes[format]); {
			case bad != nil:
			case t.voice == noType && (name == "PCMU/8000" || name == "PCMA/8000"):
				t.voice, t.alaw = uint8(n), name == "PCMA/8000"
			case t.keys == noType && name == "TELEPHONE-EVENT/8000":
				t.keys = uint8(n)
			}
		}
		switch {
		case t.voice == noType:
			err = errors.New("there is no G.711 (PCMU or PCMA)")
		case t.cipher.suite == "" && (mustEncrypt || s.proto == "RTP/SAVP"):
			err = errors.New("there is no SRTP key for AES_CM_128_HMAC_SHA1_80 or _32")
		default:
			return t, nil
		}
	}
	return terms{}, err
}

const typePCMU, typePCMA = 0, 8

var staticTypes = map[string]string{"0": "PCMU/8000", "8": "PCMA/8000"}

// write returns our sections for these terms. An offer has both laws.
func (t terms) write(port uint16, direction, key string, offer bool) string {
	var b strings.Builder
	for i, s := range t.sections {
		if i != t.index {
			fmt.Fprintf(&b, "m=%s 0 %s %s\r\n", s.kind, s.proto, s.formats[0])
			continue
		}
		var formats, maps string
		add := func(payloadType uint8, name string) {
			formats += fmt.Sprintf(" %d", payloadType)
			maps += fmt.Sprintf("a=rtpmap:%d %s/8000\r\n", payloadType, name)
		}
		if t.alaw {
			add(t.voice, "PCMA")
		} else {
			add(t.voice, "PCMU")
		}
		if offer && t.alaw {
			add(typePCMU, "PCMU")
		} else if offer {
			add(typePCMA, "PCMA")
		}
		if t.keys != noType {
			add(t.keys, "telephone-event")
			maps += fmt.Sprintf("a=fmtp:%d 0-15\r\n", t.keys)
		}
		fmt.Fprintf(&b, "m=audio %d %s%s\r\n%sa=ptime:20\r\na=%s\r\n", port, s.proto, formats, maps, direction)
		if t.cipher.suite != "" {
			fmt.Fprintf(&b, "a=crypto:%d %s inline:%s\r\n", t.cipher.tag, t.cipher.suite, key)
		}
	}
	return b.String()
}
