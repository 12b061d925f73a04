package main

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"

	"voiced/internal/app"
	"voiced/internal/devstack"
)

const devAddressesFile = "running.json"

// devAddresses is where a running `voiced dev` is. It has only the services
// that dev started, since the URL of one that it was given may hold a key.
type devAddresses struct {
	Listen       string   `json:"listen"`
	PublicURL    string   `json:"public_url,omitempty"`
	AllowPrivate []string `json:"allow_private,omitempty"`
	DatabaseURL  string   `json:"database_url,omitempty"`
	RedisURL     string   `json:"redis_url,omitempty"`
	STTURL       string   `json:"stt_url,omitempty"`
	TTSURL       string   `json:"tts_url,omitempty"`
}

// leaveAddresses writes them in the data folder. given are the settings before any was filled in.
func (c *devCmd) leaveAddresses(given app.Settings, listen net.Addr) error {
	own := func(given, url string) string {
		if given != "" {
			return ""
		}
		return url
	}
	text, err := json.Marshal(devAddresses{
		Listen: listen.String(), PublicURL: c.PublicURL, AllowPrivate: c.AllowPrivate,
		DatabaseURL: own(given.DatabaseURL, c.DatabaseURL), RedisURL: own(given.RedisURL, c.RedisURL),
		STTURL: own(given.STTURL, c.STTURL), TTSURL: own(given.TTSURL, c.TTSURL),
	})
	if err != nil {
		return err
	}
	return writeFile(filepath.Join(c.Data, devAddressesFile), text, 0o600)
}

func (c *devCmd) forgetAddresses() {
	_ = os.Remove(filepath.Join(c.Data, devAddressesFile)) // runningDev goes by the lock.
}

// runningDev ignores the addresses that a killed one left, which may now be another program's.
func runningDev(dir string) (dev devAddresses, running bool) {
	text, err := os.ReadFile(filepath.Join(dir, devAddressesFile))
	if err != nil {
		return dev, false
	}
	unlock, err := devstack.Lock(dir)
	if err == nil {
		unlock()
	}
	running = errors.Is(err, devstack.ErrInUse) && json.Unmarshal(text, &dev) == nil
	return dev, running
}
