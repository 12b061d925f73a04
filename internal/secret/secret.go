// Package secret encrypts what is stored for receivers, under the operator's key.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
)

// Key is the operator's key. It may be empty, and then seals and opens nothing.
type Key string

// MinLength is the fewest characters in a Key.
const MinLength = 26

// format is the first byte of what is sealed: AES-256-GCM, under a key derived by HKDF-SHA-256.
const format = 1

// Check refuses a key that is given and too short.
func (k Key) Check() error {
	if k != "" && len(strings.TrimSpace(string(k))) < MinLength {
		return fmt.Errorf("VOICED_SECRET_KEY needs at least %d random characters: make one with `openssl rand -base64 32`", MinLength)
	}
	return nil
}

func (k Key) cipher() (cipher.AEAD, error) {
	if k == "" {
		return nil, errors.New("VOICED_SECRET_KEY is not set")
	}
	if err := k.Check(); err != nil {
		return nil, err
	}
	derived, err := hkdf.Key(sha256.New, []byte(strings.TrimSpace(string(k))), nil, "voiced secrets", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(derived)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// Seal encrypts plain, so that it opens only for the same owner.
func (k Key) Seal(plain []byte, owner string) ([]byte, error) {
	c, err := k.cipher()
	if err != nil {
		return nil, err
	}
	return c.Seal([]byte{format}, nil, plain, []byte(owner)), nil
}

// Open undoes Seal.
func (k Key) Open(sealed []byte, owner string) ([]byte, error) {
	c, err := k.cipher()
	if err != nil {
		return nil, err
	}
	if len(sealed) > 0 && sealed[0] == format {
		if plain, err := c.Open(nil, nil, sealed[1:], []byte(owner)); err == nil {
			return plain, nil
		}
	}
	return nil, errors.New("VOICED_SECRET_KEY is not the key that its settings were saved under")
}
