package whisper

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
)

// weights reads tensors from a safetensors file one at a time, so that the whole is never in memory.
// The file has passed its checksum. The first failure is kept in err.
type weights struct {
	file   *os.File
	start  int64
	tensor map[string]struct {
		Shape   []int    `json:"shape"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	err error
}

func readWeights(file *os.File) (*weights, error) {
	var headerBytes int64
	if err := binary.Read(file, binary.LittleEndian, &headerBytes); err != nil {
		return nil, fmt.Errorf("read %s: %w", file.Name(), err)
	}
	w := &weights{file: file, start: 8 + headerBytes}
	if err := json.NewDecoder(file).Decode(&w.tensor); err != nil {
		return nil, fmt.Errorf("read %s: %w", file.Name(), err)
	}
	return w, nil
}

func (w *weights) has(name string) bool {
	_, ok := w.tensor["model."+name]
	return ok
}

// raw returns a float32 tensor's bytes and shape.
func (w *weights) raw(name string) ([]byte, []int) {
	t, ok := w.tensor["model."+name]
	if !ok {
		w.err = fmt.Errorf("%s has no tensor %s", w.file.Name(), name)
		return nil, []int{0, 0}
	}
	data := make([]byte, t.Offsets[1]-t.Offsets[0])
	if _, err := w.file.ReadAt(data, w.start+t.Offsets[0]); err != nil {
		w.err = fmt.Errorf("read %s: %w", w.file.Name(), err)
	}
	return data, t.Shape
}

// quantized is a matrix in eight bits: each run of quantBlock values has a scale, and 128 stands for zero.
type quantized struct {
	values     []byte
	scales     []float32
	rows, cols int
}

const quantBlock = 128

func (w *weights) quantize(name string) quantized {
	raw, shape := w.raw(name)
	q := quantized{values: make([]byte, 0, len(raw)/4), rows: shape[0], cols: shape[1]}
	block := make([]float32, quantBlock)
	for ; len(raw) > 0; raw = raw[4*quantBlock:] {
		peak := float32(1e-12)
		for i := range block {
			block[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
			peak = max(peak, block[i], -block[i])
		}
		q.scales = append(q.scales, peak/127)
		for _, v := range block {
			q.values = append(q.values, byte(v/peak*127+128.5))
		}
	}
	return q
}
