// Package stt defines streaming speech recognition. Its subpackages implement
// it, one for each protocol.
//
// All audio is 8 kHz mu-law, with no header.
package stt

import (
	"context"
	"time"
)

// Recognizer turns speech into words. It is safe for concurrent use.
type Recognizer interface {
	// Open starts a stream, which ends when ctx does.
	Open(ctx context.Context, opts Options) (Stream, error)
}

// Options describe the audio of one Stream.
type Options struct {
	// KeyTerms are words and phrases to expect, the most useful first. Those
	// past the vendor's limit are left out.
	KeyTerms []string
	// Clip says that the audio is one recording, sent at once: only Final
	// events are wanted, and pauses do not matter.
	Clip bool
}

// Stream is one speaker's audio. One goroutine may send while another
// receives, and any may call Close.
type Stream interface {
	// Send adds audio, and does not keep the slice.
	Send(audio []byte) error
	// Finalize asks for a Final that covers all the audio sent so far. A
	// recogniser need not answer.
	Finalize() error
	// CloseSend ends the audio. Recv returns what remains, and then io.EOF.
	CloseSend() error
	// Recv waits for the next event. Any error ends the stream.
	Recv() (Event, error)
	// Close drops the stream, and makes calls that are waiting return.
	Close() error
}

// Event is news of a Stream. Its times count the audio sent on that stream.
type Event struct {
	Kind EventKind
	// Text is empty if the range holds no words.
	Text string
	// Start and End are the range of audio that a Partial or Final covers,
	// silence included. Other kinds have only End.
	Start, End time.Duration
	// Words place Text in that range, if the recogniser knows their times.
	Words []Word
	// Unhurried marks a Partial of a recogniser that judges for itself when a
	// turn ends: its Final may come seconds after Finalize.
	Unhurried bool
}

// Word is one word of an Event's Text.
type Word struct {
	Text       string
	Start, End time.Duration
}

// EventKind says what an Event is. More may be added, so ignore those that you do not know.
type EventKind uint8

// The events.
const (
	// Partial is a guess at the words since the last Final. The next Partial or Final replaces it.
	Partial EventKind = iota + 1
	// Final fixes the words of a range. The speaker may go on.
	Final
	// Pause says that the speaker stopped after the last Final. It may repeat.
	Pause
	// Eager says that the last Partial is probably the whole turn. Work on it may
	// start, but must have no effects: the speaker may go on.
	Eager
)
