// Package embed turns texts into vectors, with the local MiniLM model or an
// OpenAI-compatible endpoint.
package embed

import "context"

// Embedder is a model of meaning. It is safe for concurrent use.
type Embedder interface {
	// Model names the model. Vectors of different models cannot be compared.
	Model() string
	// Embed returns a vector of unit length for each text.
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	// Close frees the model or its connections.
	Close()
}
