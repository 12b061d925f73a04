package media

import (
	"crypto/rand"
	"encoding/base64"
	"strconv"
	"strings"

	"github.com/pion/srtp/v3"
)

const (
	keyBytes, saltBytes = 16, 14
	replayWindow        = 128
	defaultSuite        = "AES_CM_128_HMAC_SHA1_80"
)

var suites = map[string]srtp.ProtectionProfile{
	defaultSuite:              srtp.ProtectionProfileAes128CmHmacSha1_80,
	"AES_CM_128_HMAC_SHA1_32": srtp.ProtectionProfileAes128CmHmacSha1_32,
}

// secret is a master key and its salt.
type secret [keyBytes + saltBytes]byte

func newSecret() (s secret) {
	_, _ = rand.Read(s[:]) // It never fails.
	return s
}

func (s secret) encoded() string { return base64.StdEncoding.EncodeToString(s[:]) }

// cipher is an a=crypto line (RFC 4568).
type cipher struct {
	tag    uint64
	suite  string
	secret secret
}

// firstCipher skips a line with a key index, several keys, or a parameter that changes the packets.
func firstCipher(lines []string) cipher {
	for _, line := range lines {
		f := strings.Fields(line)
		if len(f) < 3 || suites[f[1]] == 0 || strings.Contains(line, "_SRTP") || strings.Contains(line, "KDR=") {
			continue
		}
		tag, badTag := strconv.ParseUint(f[0], 10, 32)
		inline, isInline := strings.CutPrefix(f[2], "inline:")
		encoded, lifetime, _ := strings.Cut(inline, "|")
		key, badKey := base64.StdEncoding.DecodeString(encoded)
		if badTag == nil && badKey == nil && isInline && len(key) == len(secret{}) && !strings.ContainsAny(lifetime, ":;") {
			return cipher{tag, f[1], secret(key)}
		}
	}
	return cipher{}
}

// context returns nil for no suite.
func (s secret) context(suite string) (*srtp.Context, error) {
	if suite == "" {
		return nil, nil
	}
	return srtp.CreateContext(s[:keyBytes], s[keyBytes:], suites[suite], srtp.SRTPReplayProtection(replayWindow))
}
