// Package whisper recognises English telephone speech with OpenAI's Whisper, favouring a list of key terms.
package whisper

import (
	"context"
	"fmt"
	"os"

	"golang.org/x/sync/errgroup"

	"voiced/internal/speech/hub"
	"voiced/internal/speech/onnx"
)

// Model is a loaded Whisper. It is safe for concurrent use.
type Model struct {
	spec             spec
	vocabulary       *vocabulary
	encoder, decoder *onnx.Session
}

// Download fetches every file that a size of Whisper is built from.
func Download(ctx context.Context, store hub.Store, size string) error {
	s, err := findSpec(size)
	if err != nil {
		return err
	}
	if _, err := store.Fetch(ctx, s.vocabulary()); err != nil {
		return err
	}
	_, err = store.Fetch(ctx, s.weights())
	return err
}

// Open loads the size "tiny", "base" or "small", after onnx.Load. The first time, it downloads the weights and
// builds eight-bit graphs from them.
func Open(ctx context.Context, store hub.Store, size string) (*Model, error) {
	s, err := findSpec(size)
	if err != nil {
		return nil, err
	}
	file, err := store.Read(ctx, s.vocabulary())
	if err != nil {
		return nil, err
	}
	m := &Model{spec: s}
	var group errgroup.Group
	group.Go(func() (err error) {
		m.vocabulary, err = parseVocabulary(file)
		return err
	})
	group.Go(func() (err error) {
		audio := s.layerNames("audio")
		if m.encoder, err = s.open(ctx, store, "encoder", (*builder).encoder, []string{"mel"}, audio); err != nil {
			return err
		}
		inputs := append(append([]string{"tokens", "positions", "mask", "wanted"}, audio...), s.layerNames("past")...)
		m.decoder, err = s.open(ctx, store, "decoder", (*builder).decoder, inputs, append([]string{"next", "look"}, s.layerNames("added")...))
		return err
	})
	if err := group.Wait(); err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

// open loads one of the two graphs, which write builds if it is not cached.
func (s spec) open(ctx context.Context, store hub.Store, part string, write func(*builder), inputs, outputs []string) (session *onnx.Session, err error) {
	build := func() ([]byte, error) {
		path, err := store.Fetch(ctx, s.weights())
		if err != nil {
			return nil, err
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		w, err := readWeights(file)
		if err != nil {
			return nil, err
		}
		b := &builder{spec: s, w: w}
		write(b)
		return b.Model(), w.err
	}
	name := fmt.Sprintf("whisper-%s-%.8s-%s-v%d.onnx", s.name, s.sha256, part, graphVersion)
	err = store.Derive(ctx, name, build, func(path string) (err error) {
		session, err = onnx.Open(path, inputs, outputs)
		return err
	})
	return session, err
}

// Close frees the model.
func (m *Model) Close() {
	m.encoder.Close()
	m.decoder.Close()
}
