// Package tts defines streaming speech synthesis. Its subpackages implement
// it, one for each protocol.
//
// All audio is 8 kHz mu-law, with no header.
package tts

import (
	"context"
	"io"
)

// Synthesizer turns words into speech. It is safe for concurrent use.
type Synthesizer interface {
	// Synthesize writes audio to w as it is made, and returns once it is whole.
	// It returns soon after ctx ends, and writes nothing after it has returned.
	Synthesize(ctx context.Context, w io.Writer, req Request) error
	// Voice names what makes the sound: audio may be cached under it and the text.
	Voice() string
}

// Request is one thing to say.
type Request struct {
	// Text is a sentence or so of plain text, with no markup.
	Text string
}
