package stt

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
)

// clipFrame is 250 ms, the longest frame that vendors advise.
const clipFrame = 2000

// Transcribe returns the words of one whole clip, as fast as the recogniser
// allows. A clip with no speech gives an empty string.
func Transcribe(ctx context.Context, r Recognizer, audio []byte, keyTerms []string) (string, error) {
	if len(audio) == 0 {
		return "", nil
	}
	stream, err := r.Open(ctx, Options{KeyTerms: keyTerms, Clip: true})
	if err != nil {
		return "", err
	}
	sent := make(chan error, 1)
	go func() { sent <- sendClip(stream, audio) }()
	text, err := joinFinals(stream)
	_ = stream.Close()
	if sendErr := <-sent; err == nil {
		err = sendErr
	}
	if err != nil {
		return "", err
	}
	return text, nil
}

func sendClip(stream Stream, audio []byte) error {
	for frame := range slices.Chunk(audio, clipFrame) {
		if err := stream.Send(frame); err != nil {
			return err
		}
	}
	return stream.CloseSend()
}

func joinFinals(stream Stream) (string, error) {
	var finals []string
	for {
		event, err := stream.Recv()
		switch {
		case errors.Is(err, io.EOF):
			return strings.Join(finals, " "), nil
		case err != nil:
			return "", err
		case event.Kind == Final && event.Text != "":
			finals = append(finals, event.Text)
		}
	}
}
