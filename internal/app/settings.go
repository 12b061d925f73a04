package app

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Settings are the server's flags and environment variables. The tags are read
// by the command line.
type Settings struct {
	DatabaseURL string   `env:"VOICED_DATABASE_URL" placeholder:"URL" help:"PostgreSQL with pgvector, as postgres://user:password@host/database."`
	RedisURL    string   `env:"VOICED_REDIS_URL" placeholder:"URL" help:"Redis or Valkey, as redis://host:6379."`
	RedlockURLs []string `name:"redlock-urls" env:"VOICED_REDLOCK_URLS" placeholder:"URL" help:"Independent Redis servers for the calls' leases, with commas between. By default, the one Redis."`
	MaxCalls    int      `env:"VOICED_MAX_CALLS" placeholder:"N" help:"The most calls that this node takes at once. By default, 300."`

	STTURL         string `name:"stt-url" env:"VOICED_STT_URL" placeholder:"URL" help:"The recogniser's whole endpoint, in Deepgram's protocol."`
	STTKey         string `name:"stt-key" env:"VOICED_STT_KEY" placeholder:"KEY" help:"The recogniser's key."`
	TTSURL         string `name:"tts-url" env:"VOICED_TTS_URL" placeholder:"URL" help:"The voice's whole endpoint, in Cartesia's protocol."`
	TTSKey         string `name:"tts-key" env:"VOICED_TTS_KEY" placeholder:"KEY" help:"The voice's key."`
	TTSVoice       string `name:"tts-voice" env:"VOICED_TTS_VOICE" placeholder:"ID" help:"The id of a Cartesia voice."`
	TTSModel       string `name:"tts-model" env:"VOICED_TTS_MODEL" placeholder:"ID" help:"The id of a Cartesia model."`
	TTSVersion     string `name:"tts-version" env:"VOICED_TTS_VERSION" placeholder:"DATE" help:"The version of Cartesia's API."`
	TTSContexts    int    `name:"tts-contexts" env:"VOICED_TTS_CONTEXTS" placeholder:"N" help:"How many phrases the account may synthesise at once. By default, it is found from the service's refusals."`
	TTSMenuPhrases int    `name:"tts-menu-phrases" env:"VOICED_TTS_MENU_PHRASES" default:"1000" placeholder:"N" help:"How many phrases of the menus to synthesise before anyone calls. The local voice of dev makes none."`

	PublicURL       string `env:"VOICED_PUBLIC_URL" placeholder:"URL" help:"Where Twilio and browsers reach this server."`
	TwilioAuthToken string `env:"VOICED_TWILIO_AUTH_TOKEN" placeholder:"TOKEN" help:"Checks that calls come from Twilio."`
	APIToken        string `name:"api-token" env:"VOICED_API_TOKEN" placeholder:"TOKEN" help:"The bearer token for the API and the pages."`

	FallbackSettings
	DeliverySettings
	LLMSettings
	EmbedSettings
	SIPSettings
	ObserveSettings
}

// Check names the first setting that is given and malformed.
func (s Settings) Check() error {
	for _, u := range []struct {
		name, value string
		schemes     []string
	}{
		{"VOICED_REDIS_URL", s.RedisURL, []string{"redis", "rediss", "unix"}},
		{"VOICED_STT_URL", s.STTURL, []string{"ws", "wss"}},
		{"VOICED_TTS_URL", s.TTSURL, []string{"ws", "wss"}},
		{"VOICED_STT_FALLBACK_URL", s.STTFallbackURL, []string{"ws", "wss"}},
		{"VOICED_TTS_FALLBACK_URL", s.TTSFallbackURL, []string{"ws", "wss"}},
		{"VOICED_PUBLIC_URL", s.PublicURL, []string{"https", "http"}},
	} {
		if err := CheckURL(u.name, u.value, u.schemes...); err != nil {
			return err
		}
	}
	if !strings.Contains(s.DatabaseURL, "=") { // PostgreSQL also takes key=value pairs
		if err := CheckURL("VOICED_DATABASE_URL", s.DatabaseURL, "postgres", "postgresql"); err != nil {
			return err
		}
	}
	if _, err := s.sipConfig(); err != nil {
		return err
	}
	if err := s.checkObserve(); err != nil {
		return err
	}
	if err := s.CheckEmbed(); err != nil {
		return err
	}
	if _, err := s.Courier(nil); err != nil {
		return err
	}
	for _, u := range s.RedlockURLs {
		if err := CheckURL("each of VOICED_REDLOCK_URLS", strings.TrimSpace(u), "redis", "rediss", "unix"); err != nil {
			return err
		}
	}
	if s.MaxCalls < 0 {
		return errors.New("VOICED_MAX_CALLS is negative")
	}
	if s.TTSMenuPhrases < 0 {
		return errors.New("VOICED_TTS_MENU_PHRASES is negative")
	}
	if s.TTSContexts < 0 {
		return errors.New("VOICED_TTS_CONTEXTS is negative")
	}
	if _, err := s.LanguageModel(nil, nil); err != nil {
		return err
	}
	return nil
}

// leaseURLs names each server once, as a second vote would undo the majority.
func (s Settings) leaseURLs() (urls []string) {
	for _, u := range s.RedlockURLs {
		if u = strings.TrimSpace(u); u != "" && !slices.Contains(urls, u) {
			urls = append(urls, u)
		}
	}
	if len(urls) == 0 && s.RedisURL != "" {
		return []string{s.RedisURL}
	}
	return urls
}

// CheckURL checks an optional setting. Its error leaves the value out, since a
// URL may hold a password.
func CheckURL(name, value string, schemes ...string) error {
	if value == "" {
		return nil
	}
	if u, err := url.Parse(value); err != nil || !slices.Contains(schemes, u.Scheme) || u.Host+u.Path == "" {
		return fmt.Errorf("%s must be a URL that starts with %s://", name, strings.Join(schemes, ":// or "))
	}
	return nil
}
