//go:build !cgo

package onnx

import (
	"context"
	"errors"
)

var errNoCgo = errors.New("this build has no local speech, which needs cgo: build with a C compiler and CGO_ENABLED=1, " +
	"or set VOICED_STT_URL and VOICED_TTS_URL to a speech service")

// Load reports that this build cannot run models.
func Load(string) error { return errNoCgo }

// Session cannot be opened in this build.
type Session struct{}

// Open reports that this build cannot run models.
func Open(string, []string, []string) (*Session, error) { return nil, errNoCgo }

// Run reports that this build cannot run models.
func (*Session) Run(context.Context, ...Tensor) ([]Tensor, error) { return nil, errNoCgo }

// Close does nothing.
func (*Session) Close() {}

// Available reports that this build cannot run models.
func Available() error { return errNoCgo }
