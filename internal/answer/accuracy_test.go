package answer_test

import (
	"testing"

	"voiced/internal/answer/answertest"
	"voiced/internal/dialog"
	"voiced/internal/eval"
)

func TestCallersQuestions(t *testing.T) {
	m := answertest.Menu(t)
	answertest.Score(t, eval.Runner{Menu: m, Agent: dialog.NewAgent(m)}, "cases.jsonl", 0.9)
}
