//go:build cgo

package onnx

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// Models this small gain little from more threads, which other calls can use.
const maxThreads = 4

var loading sync.Mutex

// Load loads the ONNX Runtime library at path. A process has one: later calls do nothing.
func Load(path string) error {
	loading.Lock()
	defer loading.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	ort.SetSharedLibraryPath(path)
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("load ONNX Runtime 1.24 or later from %q: %w", path, err)
	}
	return ort.DisableTelemetry()
}

// Session is a loaded model. It is safe for concurrent use.
type Session struct {
	mu      sync.RWMutex
	model   *ort.DynamicAdvancedSession
	outputs int
}

// Open loads the model at path. Run takes and returns tensors in the order of these names.
func Open(path string, inputs, outputs []string) (*Session, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	err = errors.Join(
		options.SetIntraOpNumThreads(min(runtime.GOMAXPROCS(0), maxThreads)),
		// Threads that spin while idle would take the cores from the calls.
		options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
		// No two runs have the same shapes, so a remembered plan is only a leak.
		options.SetMemPattern(false),
	)
	if err != nil {
		return nil, err
	}
	model, err := ort.NewDynamicAdvancedSession(path, inputs, outputs, options)
	if err != nil {
		return nil, fmt.Errorf("load %s: %w", path, err)
	}
	return &Session{model: model, outputs: len(outputs)}, nil
}

// Run computes the model's outputs, which must be float32. It stops between two operators when ctx ends.
func (s *Session) Run(ctx context.Context, inputs ...Tensor) ([]Tensor, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.model == nil {
		return nil, errors.New("the model is closed")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	in, out := make([]ort.Value, len(inputs)), make([]ort.Value, s.outputs)
	defer destroy(in)
	defer destroy(out)
	for i, t := range inputs {
		v, err := value(t)
		if err != nil {
			return nil, err
		}
		in[i] = v
	}
	if err := s.run(ctx, in, out); err != nil {
		return nil, err
	}
	results := make([]Tensor, len(out))
	for i, v := range out {
		t, ok := v.(*ort.Tensor[float32])
		if !ok {
			return nil, fmt.Errorf("the model's output %d is not float32", i)
		}
		results[i] = Tensor{Shape: t.GetShape(), Floats: t.GetData()}
	}
	return results, nil
}

func (s *Session) run(ctx context.Context, in, out []ort.Value) error {
	options, err := ort.NewRunOptions()
	if err != nil {
		return err
	}
	defer func() { _ = options.Destroy() }()
	terminated := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = options.Terminate()
		close(terminated)
	})
	err = s.model.RunWithOptions(in, out, options)
	if !stop() {
		<-terminated
		return ctx.Err()
	}
	return err
}

// Close waits for runs in progress and frees the model. It is safe to repeat, and on nil.
func (s *Session) Close() {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.model != nil {
		_ = s.model.Destroy()
		s.model = nil
	}
}

func value(t Tensor) (ort.Value, error) {
	if t.Ints != nil {
		return ort.NewTensor(t.Shape, t.Ints)
	}
	return ort.NewTensor(t.Shape, t.Floats)
}

func destroy(values []ort.Value) {
	for _, v := range values {
		if v != nil {
			_ = v.Destroy()
		}
	}
}

// Available reports whether this build can run models.
func Available() error { return nil }
