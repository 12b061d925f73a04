package whisper

import (
	"context"
	"math"
	"slices"

	"voiced/internal/speech/onnx"
)

// decoder runs the model over a tree of token sequences for one stretch of audio. Each token fed is a row.
type decoder struct {
	model *Model
	audio []onnx.Tensor
	past  [][]float32
	rows  []row
	fed   int // rows that the model has seen
}

type row struct{ token, parent, position int }

// noRow is the parent of a sequence's first token.
const noRow = -1

// prediction is what the model expects after a row.
type prediction struct {
	logProb []float32 // by token
	look    []float32 // attention, by audio frame
}

// add queues tokens after the row parent, and returns the row of the last.
func (d *decoder) add(parent int, tokens ...int) int {
	for _, token := range tokens {
		position := 0
		if parent != noRow {
			position = d.rows[parent].position + 1
		}
		d.rows = append(d.rows, row{token, parent, position})
		parent = len(d.rows) - 1
	}
	return parent
}

// predict feeds the queued rows, and returns a prediction for each wanted one among them.
func (d *decoder) predict(ctx context.Context, wanted ...int) ([]prediction, error) {
	fresh, total := len(d.rows)-d.fed, len(d.rows)
	tokens, positions := make([]int64, fresh), make([]int64, fresh)
	mask := slices.Repeat([]float32{float32(math.Inf(-1))}, fresh*total)
	for i, r := range d.rows[d.fed:] {
		tokens[i], positions[i] = int64(r.token), int64(r.position)
		for seen := d.fed + i; seen != noRow; seen = d.rows[seen].parent {
			mask[i*total+seen] = 0
		}
	}
	picks := make([]int64, len(wanted))
	for i, r := range wanted {
		picks[i] = int64(r - d.fed)
	}
	inputs := []onnx.Tensor{onnx.Ints(tokens, fresh), onnx.Ints(positions, fresh), onnx.Floats(mask, fresh, total), onnx.Ints(picks, len(picks))}
	inputs = append(inputs, d.audio...)
	for _, past := range d.past {
		inputs = append(inputs, onnx.Floats(past, d.fed, d.model.spec.width))
	}
	out, err := d.model.decoder.Run(ctx, inputs...)
	if err != nil {
		return nil, err
	}
	for i := range d.past {
		d.past[i] = append(d.past[i], out[2+i].Floats...)
	}
	d.fed = total
	predictions, frames := make([]prediction, len(wanted)), int(out[1].Shape[1])
	for i := range predictions {
		predictions[i] = prediction{out[0].Floats[i*tokenCount:][:tokenCount], out[1].Floats[i*frames:][:frames]}
	}
	return predictions, nil
}
