package app

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"voiced/internal/understand/llm"
)

// LLMSettings name the language model, if there is one.
type LLMSettings struct {
	LLMURL     string        `name:"llm-url" env:"VOICED_LLM_URL" placeholder:"URL" help:"An OpenAI-compatible endpoint, for turns that the parser cannot settle."`
	LLMKey     string        `name:"llm-key" env:"VOICED_LLM_KEY" placeholder:"KEY" help:"The language model's key."`
	LLMModel   string        `name:"llm-model" env:"VOICED_LLM_MODEL" placeholder:"NAME" help:"The language model's name."`
	LLMAlways  bool          `name:"llm-always" env:"VOICED_LLM_ALWAYS" help:"Send every turn to the language model."`
	LLMTimeout time.Duration `name:"llm-timeout" env:"VOICED_LLM_TIMEOUT" default:"1.5s" help:"How long a turn waits for the language model."`
}

// LanguageModel returns the client, or nil if no model is set.
func (s LLMSettings) LanguageModel(log *slog.Logger, onAnswer func(failed bool)) (*llm.Client, error) {
	switch {
	case s.LLMURL == "" && s.LLMModel == "" && !s.LLMAlways:
		return nil, nil
	case s.LLMURL == "" || s.LLMModel == "":
		return nil, errors.New("a language model needs both VOICED_LLM_URL and VOICED_LLM_MODEL")
	case s.LLMTimeout < 0:
		return nil, errors.New("VOICED_LLM_TIMEOUT is negative")
	}
	client, err := llm.New(llm.Config{URL: s.LLMURL, Key: s.LLMKey, Model: s.LLMModel, Always: s.LLMAlways, Timeout: s.LLMTimeout, Log: log, OnAnswer: onAnswer})
	if err != nil {
		return nil, fmt.Errorf("VOICED_LLM_URL: %w", err)
	}
	return client, nil
}
