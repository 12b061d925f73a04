// Package minilm embeds short English texts with all-MiniLM-L6-v2, so that those alike in meaning lie close.
package minilm

import (
	"context"
	"math"
	"slices"

	"voiced/internal/speech/hub"
	"voiced/internal/speech/onnx"
)

// Dimensions is the length of an embedding.
const Dimensions = 384

var (
	modelFile = hub.File{
		Repo: "Xenova/all-MiniLM-L6-v2", Revision: "751bff37182d3f1213fa05d7196b954e230abad9", Path: "onnx/model_quantized.onnx",
		SHA256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1", Size: 22972370,
	}
	vocabularyFile = hub.File{
		Repo: modelFile.Repo, Revision: modelFile.Revision, Path: "vocab.txt",
		SHA256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3", Size: 231508,
	}
)

// Embedder is the loaded model. It is safe for concurrent use.
type Embedder struct {
	session    *onnx.Session
	vocabulary vocabulary
}

// Open loads the model, after onnx.Load. The first time, it downloads it.
func Open(ctx context.Context, store hub.Store) (*Embedder, error) {
	words, err := store.Read(ctx, vocabularyFile)
	if err != nil {
		return nil, err
	}
	path, err := store.Fetch(ctx, modelFile)
	if err != nil {
		return nil, err
	}
	session, err := onnx.Open(path, []string{"input_ids", "attention_mask", "token_type_ids"}, []string{"last_hidden_state"})
	if err != nil {
		return nil, err
	}
	return &Embedder{session, parseVocabulary(string(words))}, nil
}

// Model names the model. Embeddings compare only with others under the same name.
func (*Embedder) Model() string { return modelFile.Repo + "@" + modelFile.Revision[:8] }

// Close frees the model.
func (e *Embedder) Close() { e.session.Close() }

// Embed returns a unit vector for each text. It reads only a text's first 256 tokens.
func (e *Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	// The model scales its arithmetic to a whole batch, so a text is embedded alone to always get the same vector.
	for i, text := range texts {
		ids := e.vocabulary.encode(text)
		n := len(ids)
		out, err := e.session.Run(ctx, onnx.Ints(ids, 1, n), onnx.Ints(slices.Repeat([]int64{1}, n), 1, n), onnx.Ints(make([]int64, n), 1, n))
		if err != nil {
			return nil, err
		}
		vectors[i] = pool(out[0].Floats)
	}
	return vectors, nil
}

// pool returns the direction of the tokens' mean.
func pool(tokens []float32) []float32 {
	vector := make([]float32, Dimensions)
	for i, v := range tokens {
		vector[i%Dimensions] += v
	}
	var squares float64
	for _, v := range vector {
		squares += float64(v) * float64(v)
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(squares))
	}
	return vector
}
