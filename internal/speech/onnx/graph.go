package onnx

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Type is a tensor's element type, numbered as in onnx.proto.
type Type int

// The element types in use.
const (
	Float32 Type = 1
	Uint8   Type = 2
	Int64   Type = 7
)

// Any stands for a dimension whose size is known only at run time.
const Any = -1

const (
	irVersion   = 9
	opset       = 20
	contribOps  = "com.microsoft"
	attrInt     = 2
	attrInts    = 7
	fieldNode   = 1
	fieldConst  = 5
	fieldInput  = 11
	fieldOutput = 12
)

// message is an encoded protocol buffer. The field numbers in this file are those of onnx.proto.
type message []byte

func (m message) int(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) bytes(field protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

func (m message) text(field protowire.Number, v string) message { return m.bytes(field, []byte(v)) }

// Graph builds a model. Values are referred to by the names that its methods return. The zero Graph is empty.
type Graph struct {
	body  message
	names int
}

// Attr is a setting of an operator.
type Attr message

// Int returns an attribute that is one integer.
func Int(name string, v int) Attr { return Attr(message{}.text(1, name).int(3, v).int(20, attrInt)) }

// List returns an attribute that is a list of integers.
func List(name string, values ...int) Attr {
	m := message{}.text(1, name).int(20, attrInts)
	for _, v := range values {
		m = m.int(8, v)
	}
	return Attr(m)
}

// Input declares an input.
func (g *Graph) Input(name string, t Type, shape ...int) string {
	var sizes message
	for _, n := range shape {
		var size message
		if n != Any {
			size = size.int(1, n)
		}
		sizes = sizes.bytes(1, size)
	}
	g.declare(fieldInput, name, message{}.int(1, int(t)).bytes(2, sizes))
	return name
}

// Output makes a float32 value an output.
func (g *Graph) Output(name, value string) {
	g.node("Identity", []string{value}, name, nil)
	g.declare(fieldOutput, name, message{}.int(1, int(Float32)))
}

func (g *Graph) declare(field protowire.Number, name string, tensorType message) {
	g.body = g.body.bytes(field, message{}.text(1, name).bytes(2, message{}.bytes(1, tensorType)))
}

// Const adds a constant from its little-endian bytes.
func (g *Graph) Const(t Type, raw []byte, shape ...int) string {
	name := g.newName()
	var m message
	for _, n := range shape {
		m = m.int(1, n)
	}
	g.body = g.body.bytes(fieldConst, m.int(2, int(t)).text(8, name).bytes(9, raw))
	return name
}

// Floats adds a float32 constant.
func (g *Graph) Floats(values []float32, shape ...int) string {
	raw := make([]byte, 0, 4*len(values))
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(v))
	}
	return g.Const(Float32, raw, shape...)
}

// Ints adds a constant list of int64.
func (g *Graph) Ints(values ...int) string {
	var raw []byte
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint64(raw, uint64(v))
	}
	return g.Const(Int64, raw, len(values))
}

// Op applies an operator. One of ONNX Runtime's own is written "com.microsoft:Name".
func (g *Graph) Op(op string, inputs ...string) string { return g.OpWith(op, inputs) }

// OpWith is Op with attributes.
func (g *Graph) OpWith(op string, inputs []string, attrs ...Attr) string {
	name := g.newName()
	g.node(op, inputs, name, attrs)
	return name
}

// Reshape gives x a new shape, in which 0 keeps a size and Any takes what is left.
func (g *Graph) Reshape(x string, shape ...int) string { return g.Op("Reshape", x, g.Ints(shape...)) }

// Transpose puts the axes of x in the given order.
func (g *Graph) Transpose(x string, order ...int) string {
	return g.OpWith("Transpose", []string{x}, List("perm", order...))
}

func (g *Graph) node(op string, inputs []string, output string, attrs []Attr) {
	var m message
	for _, in := range inputs {
		m = m.text(1, in)
	}
	if domain, name, ok := strings.Cut(op, ":"); ok {
		m, op = m.text(7, domain), name
	}
	for _, a := range attrs {
		m = m.bytes(5, a)
	}
	g.body = g.body.bytes(fieldNode, m.text(2, output).text(4, op))
}

func (g *Graph) newName() string {
	g.names++
	return "v" + strconv.Itoa(g.names)
}

// Model returns the contents of a .onnx file.
func (g *Graph) Model() []byte {
	return message{}.int(1, irVersion).
		bytes(8, message{}.int(2, opset)).
		bytes(8, message{}.text(1, contribOps).int(2, 1)).
		bytes(7, g.body.text(2, "graph"))
}
