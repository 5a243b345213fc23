package text

import (
	"gocc/ir"
)

// mathFunctions are the intrinsics that do what the C library's function of that name does, without errno. libgcc has powi.
var mathFunctions = []string{
	"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2", "exp10",
	"log", "log2", "log10", "pow", "powi", "ldexp", "roundeven", "lround", "llround", "lrint", "llrint",
}

// mathName returns the name of the function that does the intrinsic's work for t, or "".
func (e *expansion) mathName(t *ir.Type) string {
	spelling, ok := map[*ir.Type]struct{ suffix, mode string }{
		ir.Float: {"f", "sf"}, ir.Double: {"", "df"}, ir.X86FP80: {"l", "xf"}, ir.FP128: {"f128", "tf"},
	}[t]
	switch {
	case !ok:
		return ""
	case e.name == "powi":
		return "__powi" + spelling.mode + "2"
	}
	return e.name + spelling.suffix
}

// math calls the library for each lane.
func (e *expansion) math() *ir.Value {
	if !e.t.IsVector() {
		return e.mathOnScalars(e.t, e.args)
	}
	result := ir.Poison(e.t)
	for i := range e.t.Len {
		lane := e.mathOnScalars(e.t.Elem, e.lanes(i))
		if lane == nil {
			return nil
		}
		result = e.InsertElement(result, lane, laneIndex(i))
	}
	return result
}

// lanes returns lane i of each operand. A scalar is the same in all lanes.
func (e *expansion) lanes(i int) []*ir.Value {
	lanes := make([]*ir.Value, len(e.args))
	for j, arg := range e.args {
		lanes[j] = arg
		if arg.Type.IsVector() {
			lanes[j] = e.ExtractElement(arg, laneIndex(i))
		}
	}
	return lanes
}

func (e *expansion) mathOnScalars(t *ir.Type, args []*ir.Value) *ir.Value {
	passed := make([]*ir.Value, len(args))
	for i, arg := range args {
		if arg.Type.IsInt() && arg.Type != ir.I32 {
			return nil // an exponent, which the library takes as an int
		}
		passed[i] = e.promoted(arg)
	}
	result := passed[0].Type
	if t.IsInt() {
		result = ir.I64
	}
	return e.demoted(e.library(e.mathName(passed[0].Type), result, passed...), t)
}

// promoted makes a float of a half, for which the library has no functions.
func (e *expansion) promoted(x *ir.Value) *ir.Value {
	if x.Type == ir.Half {
		return e.Cast(ir.OpFPExt, x, ir.Float)
	}
	return x
}

// demoted gives what the library has returned the type t. It passes nil on.
func (e *expansion) demoted(x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case x == nil || x.Type == t:
		return x
	case t.IsInt():
		return e.Resize(x, t, true)
	}
	return e.Cast(ir.OpFPTrunc, x, t)
}

// mathPair expands frexp, modf and sincos, which have two results.
func (e *expansion) mathPair() *ir.Value {
	x := e.args[0]
	if len(e.t.Fields) != 2 || e.t.Fields[0] != x.Type || e.t.Fields[1] != x.Type.WithScalar(e.t.Fields[1].Scalar()) {
		return nil
	}
	results := [2]*ir.Value{ir.Poison(e.t.Fields[0]), ir.Poison(e.t.Fields[1])}
	for i := range max(x.Type.Len, 1) {
		pair := e.pairOf(e.promoted(e.lanes(i)[0]))
		for j, whole := range results {
			lane := e.demoted(pair[j], whole.Type.Scalar())
			if lane == nil {
				return nil
			}
			results[j] = lane
			if x.Type.IsVector() {
				results[j] = e.InsertElement(whole, lane, laneIndex(i))
			}
		}
	}
	return e.InsertValue(e.InsertValue(ir.Poison(e.t), results[0], 0), results[1], 1)
}

// pairOf calls the library, which hands back one result or both through pointers. It returns nils if it cannot.
func (e *expansion) pairOf(x *ir.Value) (pair [2]*ir.Value) {
	name := e.mathName(x.Type)
	load := func(slot *ir.Value) *ir.Value { return e.Load(slot.ElemType, slot, slot.Align()) }
	if e.name == "sincos" {
		sine, cosine := e.slot(x.Type), e.slot(x.Type)
		if e.library(name, ir.Void, x, sine, cosine) == nil {
			return pair
		}
		return [2]*ir.Value{load(sine), load(cosine)}
	}
	other := x.Type
	if e.name == "frexp" {
		other = ir.I32
	}
	slot := e.slot(other)
	return [2]*ir.Value{e.library(name, x.Type, x, slot), load(slot)}
}

// library calls a function that touches no memory but the slots that it is given, or returns nil if it cannot.
func (e *expansion) library(name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	attrs := ir.Attributes{Func: ir.NoUnwind | ir.WillReturn, Memory: ir.NoMemory}
	for i, arg := range args {
		if arg.Op == ir.OpAlloca {
			attrs.Memory &^= ir.NoArgWrite
			attrs = attrs.WithParam(i, ir.ParamAttrs{Flags: ir.NoCapture})
		}
	}
	return e.callWith(attrs, name, result, args...)
}

// callWith calls an external function. It returns nil if the name is empty, or if the module has taken it for its own.
func (e *expansion) callWith(attrs ir.Attributes, name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	signature, g := signatureOf(result, args), e.r.module.Lookup(name)
	if name == "" || g != nil && g.IsLocal() {
		return nil
	}
	if g == nil {
		g = &e.r.module.NewFunc(name, signature).Global
	}
	if e.Block().Func.Has(ir.StrictFP) {
		attrs.Func |= ir.StrictFP
	}
	call := e.Call(signature, g.Address(), args...)
	call.SetCallAttrs(attrs)
	if result.IsFloat() {
		call.Flags = e.flags & ir.FastMath
	}
	return call
}
