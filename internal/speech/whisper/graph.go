package whisper

import (
	"fmt"
	"math"

	"voiced/internal/speech/onnx"
)

// graphVersion names the cached graphs. Raise it with any change to what this file builds.
const graphVersion = 1

// builder writes Whisper's two graphs. Activations are matrices with a row for each frame or token.
type builder struct {
	onnx.Graph
	spec
	w *weights
}

// layerNames returns the names of a key and a value tensor for each decoder layer.
func (s spec) layerNames(prefix string) []string {
	var names []string
	for l := range s.layers {
		names = append(names, fmt.Sprint(prefix, "_key", l), fmt.Sprint(prefix, "_value", l))
	}
	return names
}

// encoder takes a spectrogram of any length, and returns what each decoder layer attends to.
func (b *builder) encoder() {
	x := b.Input("mel", onnx.Float32, 1, melBands, onnx.Any)
	x = b.conv(b.conv(x, "encoder.conv1", 1), "encoder.conv2", 2)
	x = b.Transpose(b.Reshape(x, b.width, onnx.Any), 1, 0)
	frames := b.OpWith("Shape", []string{x}, onnx.Int("end", 1))
	x = b.Op("Add", x, b.Op("Slice", b.tensor("encoder.embed_positions.weight"), b.Ints(0), frames))
	for l := range b.layers {
		layer := fmt.Sprintf("encoder.layers.%d.", l)
		h := b.norm(x, layer+"self_attn_layer_norm")
		keys, values := b.linear(h, layer+"self_attn.k_proj"), b.linear(h, layer+"self_attn.v_proj")
		h, _ = b.attend(h, layer+"self_attn", b.keyHeads(keys), b.heads(values), "")
		x = b.feedForward(b.Op("Add", x, h), layer)
	}
	x = b.norm(x, "encoder.layer_norm")
	names := b.layerNames("audio")
	for l := range b.layers {
		layer := fmt.Sprintf("decoder.layers.%d.encoder_attn.", l)
		b.Output(names[2*l], b.keyHeads(b.linear(x, layer+"k_proj")))
		b.Output(names[2*l+1], b.heads(b.linear(x, layer+"v_proj")))
	}
}

// decoder takes new tokens and the keys and values of all earlier ones. A mask says which of those each token
// follows, so every hypothesis of a search shares one past, which is never copied or reordered. For the rows
// named by "wanted" it returns the next token's log probabilities, and where in the audio the model looked.
func (b *builder) decoder() {
	tokens, positions := b.Input("tokens", onnx.Int64, onnx.Any), b.Input("positions", onnx.Int64, onnx.Any)
	mask, wanted := b.Input("mask", onnx.Float32, onnx.Any, onnx.Any), b.Input("wanted", onnx.Int64, onnx.Any)
	audio, past, added := b.layerNames("audio"), b.layerNames("past"), b.layerNames("added")

	embeddings := b.w.quantize("decoder.embed_tokens.weight")
	x := b.Op("Add", b.lookUp(embeddings, tokens), b.Op("Gather", b.tensor("decoder.embed_positions.weight"), positions))
	var looks []string
	for l := range b.layers {
		layer := fmt.Sprintf("decoder.layers.%d.", l)
		h := b.norm(x, layer+"self_attn_layer_norm")
		var all [2]string
		for i, projection := range []string{"self_attn.k_proj", "self_attn.v_proj"} {
			rows := b.linear(h, layer+projection)
			b.Output(added[2*l+i], rows)
			all[i] = b.OpWith("Concat", []string{b.Input(past[2*l+i], onnx.Float32, onnx.Any, b.width), rows}, onnx.Int("axis", 0))
		}
		h, _ = b.attend(h, layer+"self_attn", b.keyHeads(all[0]), b.heads(all[1]), mask)
		x = b.Op("Add", x, h)

		keys := b.Input(audio[2*l], onnx.Float32, b.width/headWidth, headWidth, onnx.Any)
		values := b.Input(audio[2*l+1], onnx.Float32, b.width/headWidth, onnx.Any, headWidth)
		h, attention := b.attend(b.norm(x, layer+"encoder_attn_layer_norm"), layer+"encoder_attn", keys, values, "")
		if heads := b.aligned[l]; heads != nil {
			looks = append(looks, b.Op("Gather", attention, b.Ints(heads...)))
		}
		x = b.feedForward(b.Op("Add", x, h), layer)
	}
	x = b.norm(b.Op("Gather", x, wanted), "decoder.layer_norm")
	b.Output("next", b.Op("LogSoftmax", b.matMul(x, embeddings)))
	look := b.OpWith("Concat", looks, onnx.Int("axis", 0))
	b.Output("look", b.Op("Gather", b.OpWith("ReduceMean", []string{look, b.Ints(0)}, onnx.Int("keepdims", 0)), wanted))
}

func (b *builder) tensor(name string) string {
	raw, shape := b.w.raw(name)
	return b.Const(onnx.Float32, raw, shape...)
}

func (b *builder) conv(x, name string, stride int) string {
	inputs := []string{x, b.tensor(name + ".weight"), b.tensor(name + ".bias")}
	return b.Op("Gelu", b.OpWith("Conv", inputs, onnx.List("pads", 1, 1), onnx.List("strides", stride)))
}

func (b *builder) norm(x, name string) string {
	return b.Op("LayerNormalization", x, b.tensor(name+".weight"), b.tensor(name+".bias"))
}

func (b *builder) feedForward(x, layer string) string {
	h := b.Op("Gelu", b.linear(b.norm(x, layer+"final_layer_norm"), layer+"fc1"))
	return b.Op("Add", x, b.linear(h, layer+"fc2"))
}

func (b *builder) linear(x, name string) string {
	x = b.matMul(x, b.w.quantize(name+".weight"))
	if b.w.has(name + ".bias") {
		x = b.Op("Add", x, b.tensor(name+".bias"))
	}
	return x
}

// matMul multiplies by the transpose of q in eight bits. MatMulNBits scales the activations block by block too,
// so Whisper's few very large ones cost the rest no precision.
func (b *builder) matMul(x string, q quantized) string {
	const int8Arithmetic = 4
	blocks := q.cols / quantBlock
	inputs := []string{x, b.Const(onnx.Uint8, q.values, q.rows, blocks, quantBlock), b.Floats(q.scales, q.rows, blocks)}
	return b.OpWith("com.microsoft:MatMulNBits", inputs, onnx.Int("K", q.cols), onnx.Int("N", q.rows),
		onnx.Int("bits", 8), onnx.Int("block_size", quantBlock), onnx.Int("accuracy_level", int8Arithmetic))
}

// lookUp returns the given rows of q as floats.
func (b *builder) lookUp(q quantized, rows string) string {
	blocks := q.cols / quantBlock
	x := b.Op("Gather", b.Const(onnx.Uint8, q.values, q.rows, blocks, quantBlock), rows)
	x = b.Op("Sub", b.OpWith("Cast", []string{x}, onnx.Int("to", int(onnx.Float32))), b.Floats([]float32{128}))
	return b.Reshape(b.Op("Mul", x, b.Op("Gather", b.Floats(q.scales, q.rows, blocks, 1), rows)), onnx.Any, q.cols)
}

// heads splits rows into [head, row, headWidth]; keyHeads also transposes the last two.
func (b *builder) heads(x string) string {
	return b.Transpose(b.Reshape(x, onnx.Any, b.width/headWidth, headWidth), 1, 0, 2)
}

func (b *builder) keyHeads(x string) string {
	return b.Reshape(b.Transpose(x, 1, 0), b.width/headWidth, headWidth, onnx.Any)
}

func (b *builder) attend(x, name, keys, values, mask string) (out, attention string) {
	queries := b.Op("Mul", b.linear(x, name+".q_proj"), b.Floats([]float32{float32(1 / math.Sqrt(headWidth))}))
	scores := b.Op("MatMul", b.heads(queries), keys)
	if mask != "" {
		scores = b.Op("Add", scores, mask)
	}
	attention = b.Op("Softmax", scores)
	out = b.Reshape(b.Transpose(b.Op("MatMul", attention, values), 1, 0, 2), onnx.Any, b.width)
	return b.linear(out, name+".out_proj"), attention
}
