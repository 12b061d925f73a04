// Package onnx writes ONNX graphs and runs them on ONNX Runtime. It is the only package that needs cgo.
package onnx

// Tensor is a model's input or output. It holds Ints if they are set, and Floats otherwise.
type Tensor struct {
	Shape  []int64
	Floats []float32
	Ints   []int64
}

// Floats returns a float32 tensor that shares data.
func Floats(data []float32, shape ...int) Tensor { return Tensor{Shape: dims(shape), Floats: data} }

// Ints returns an int64 tensor that shares data.
func Ints(data []int64, shape ...int) Tensor { return Tensor{Shape: dims(shape), Ints: data} }

func dims(shape []int) []int64 {
	out := make([]int64, len(shape))
	for i, n := range shape {
		out[i] = int64(n)
	}
	return out
}
