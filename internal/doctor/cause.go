package doctor

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"syscall"

	"voiced/internal/egress"
)

// cause puts an error into words, without the settings' secrets: a service may quote what it was sent.
func (d *doctor) cause(err error) string {
	if timeout, is := errors.AsType[net.Error](err); is && timeout.Timeout() || errors.Is(err, context.DeadlineExceeded) {
		return "it did not answer in time"
	}
	if lookup, is := errors.AsType[*net.DNSError](err); is {
		return fmt.Sprintf("the host name %s was not found", lookup.Name)
	}
	if untrusted, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return fmt.Sprintf("its TLS certificate is not trusted (%v)", untrusted.Err)
	}
	if dial, is := errors.AsType[*net.OpError](err); is && errors.Is(err, syscall.ECONNREFUSED) {
		return fmt.Sprint("nothing listens at ", dial.Addr)
	}
	if errors.Is(err, egress.ErrPrivate) {
		return egress.ErrPrivate.Error()
	}
	if request, is := errors.AsType[*url.Error](err); is { // which quotes the whole URL
		err = request.Err
	}
	return d.redact(err.Error())
}

func (d *doctor) redact(text string) string {
	secrets := []string{
		d.STTKey, d.TTSKey, d.STTFallbackKey, d.TTSFallbackKey, d.LLMKey, d.EmbedKey,
		d.TwilioAuthToken, d.APIToken, d.SecretKey, d.SIPPassword, d.SIPRegisterPassword,
	}
	urls := []string{d.DatabaseURL, d.RedisURL, d.STTURL, d.TTSURL, d.STTFallbackURL, d.TTSFallbackURL, d.LLMURL, d.PublicURL, d.FallbackURL}
	for _, raw := range append(urls, d.RedlockURLs...) {
		u, err := url.Parse(strings.TrimSpace(raw))
		if err != nil {
			continue
		}
		password, _ := u.User.Password()
		query := u.Query()
		secrets = append(secrets, password, query.Get("password"), query.Get("api_key"), query.Get("access_token"), query.Get("token"), query.Get("key"))
	}
	// The longest go first, in case one holds another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		if secret = strings.TrimSpace(secret); secret != "" {
			text = strings.ReplaceAll(text, secret, "[secret]")
		}
	}
	return text
}
