package text

import (
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/internal/intrinsic"
)

// stemOf returns the name of an intrinsic without its type suffixes.
func stemOf(name string) string {
	for {
		dot := strings.LastIndexByte(name, '.')
		if suffix := name[dot+1:]; dot < 0 || len(suffix) < 2 || !strings.Contains("ifpv", suffix[:1]) || !isDigit(suffix[1]) {
			return name
		}
		name = name[:dot]
	}
}

// intrinsic reads the arguments of an intrinsic, and builds what stands for it.
func (r *reader) intrinsic(name token, c *callSite) *ir.Value {
	stem, _, _ := strings.Cut(name.text, ".p0") // a typed pointer's suffix may hold dots
	stem = stemOf(stem)
	if stem == "llvm.dbg.declare" {
		r.declareIntrinsic(c)
		return nil
	}
	if strings.HasPrefix(stem, "llvm.dbg.") || stem == "llvm.experimental.noalias.scope.decl" || stem == "llvm.donothing" {
		r.skipParentheses()
		for r.funcAttr(&c.attrs) {
		}
		return nil
	}
	if operation, ok := strings.CutPrefix(stem, ir.OpConstrained.String()+"."); ok {
		return r.constrained(name, operation, c)
	}
	r.arguments(c)
	if stem == "llvm.assume" && r.is('[') {
		r.skip()
	}
	switch stem {
	case "llvm.lifetime.start", "llvm.lifetime.end":
		c.args = c.args[max(len(c.args)-1, 0):] // a size came first until LLVM 22
	case "llvm.expect.with.probability":
		stem, c.args = "llvm.expect", c.args[:min(len(c.args), 2)]
	case "llvm.memcpy.inline", "llvm.memset.inline":
		stem = strings.TrimSuffix(stem, ".inline")
		c.flags |= ir.NoLibCall
	case "llvm.roundeven":
		if c.signature.Result.IsVector() {
			stem = "llvm.nearbyint" // which is the same in the default rounding mode
		}
	case "llvm.masked.load", "llvm.masked.gather", "llvm.masked.store", "llvm.masked.scatter":
		isAlignment := func(arg *ir.Value) bool { return arg.Type == ir.I32 } // an operand until LLVM 22
		c.args = slices.DeleteFunc(c.args, isAlignment)
	case "llvm.masked.expandload", "llvm.masked.compressstore":
		return r.build.NamedIntrinsic(name.text, c.signature.Result, c.args...)
	}
	if strings.HasPrefix(stem, "llvm.x86.") {
		return r.build.NamedIntrinsic(name.text, c.signature.Result, c.args...)
	}
	var v *ir.Value
	if op, ok := opcodes()[stem]; ok {
		v = r.opcodeIntrinsic(op, c)
	} else {
		v = r.expandedIntrinsic(strings.TrimPrefix(stem, "llvm."), c)
	}
	if v == nil {
		r.failAt(name.start, "unsupported intrinsic '@%s' of type '%s'", name.text, c.signature)
	}
	return v
}

// opcodeIntrinsic builds an intrinsic that has an opcode, or returns nil if the
// arguments do not suit it.
func (r *reader) opcodeIntrinsic(op ir.Op, c *callSite) *ir.Value {
	s, args, flags := intrinsic.SignatureOf(op), c.args, c.flags
	if s.Flag != 0 {
		if len(args) == 0 {
			return nil
		}
		if args[len(args)-1].IsOne() {
			flags |= s.Flag
		}
		args = args[:len(args)-1]
	}
	if s.Operands >= 0 && len(args) != s.Operands {
		return nil
	}
	isBlockOperation := s.Flag == ir.Volatile
	if isBlockOperation && args[2].Type == ir.I32 {
		args[2] = r.build.Cast(ir.OpZExt, args[2], ir.I64)
	}
	v := r.build.Emit(op, flags, c.signature.Result, args...)
	if isBlockOperation {
		v.SetAlign(max(c.attrs.Param(0).Align, 1))
		if op != ir.OpMemset {
			v.SetSourceAlign(max(c.attrs.Param(1).Align, 1))
		}
	}
	return v
}

// expandedIntrinsic builds the equivalent of an intrinsic that has no opcode,
// or returns nil if there is none.
func (r *reader) expandedIntrinsic(name string, c *callSite) *ir.Value {
	b, args, t := &r.build, c.args, c.signature.Result
	switch name {
	case "threadlocal.address", "launder.invariant.group", "strip.invariant.group":
		if len(args) == 1 {
			return r.identity(args[0])
		}
	case "invariant.start":
		return r.identity(ir.Poison(t))
	case "ptrmask":
		if len(args) == 2 {
			cleared := b.Binary(ir.OpAnd, 0, b.Cast(ir.OpPtrToInt, args[0], ir.I64), b.Not(args[1]))
			return b.GEP(0, ir.I8, args[0], b.Binary(ir.OpSub, 0, ir.Zero(ir.I64), cleared))
		}
	case "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2", "exp10",
		"log", "log2", "log10", "pow", "ldexp", "roundeven", "lround", "llround", "lrint", "llrint":
		if len(args) > 0 {
			suffix, ok := map[*ir.Type]string{ir.Float: "f", ir.Double: "", ir.X86FP80: "l"}[args[0].Type]
			return r.libraryCall(name+suffix, ok, c)
		}
	case "vector.reduce.fmax", "vector.reduce.fmin":
		if len(args) == 1 && args[0].Type.IsVector() {
			return r.extremeLane(map[bool]ir.Op{true: ir.OpMaxNum, false: ir.OpMinNum}[name == "vector.reduce.fmax"], args[0], c.flags)
		}
	case "experimental.cttz.elts":
		if len(args) == 2 && args[0].Type.IsVector() && args[0].Type.Elem.IsInt() && t.IsInt() {
			return r.firstSetLane(args[0], t)
		}
	case "powi":
		helper, ok := map[*ir.Type]string{ir.Float: "__powisf2", ir.Double: "__powidf2", ir.X86FP80: "__powixf2"}[t]
		return r.libraryCall(helper, ok, c)
	}
	return nil
}

// extremeLane combines the lanes of vector by op, which is minnum or maxnum.
func (r *reader) extremeLane(op ir.Op, vector *ir.Value, flags ir.Flags) *ir.Value {
	b := &r.build
	result := b.ExtractElement(vector, ir.ConstInt(ir.I64, 0))
	for i := 1; i < vector.Type.Len; i++ {
		result = b.Binary(op, flags, result, b.ExtractElement(vector, ir.ConstInt(ir.I64, int64(i))))
	}
	return result
}

// firstSetLane returns the index of the first lane that is not zero, or the number of lanes, as a value of type t.
func (r *reader) firstSetLane(vector *ir.Value, t *ir.Type) *ir.Value {
	b, first := &r.build, ir.ConstInt(t, int64(vector.Type.Len))
	for i := int64(vector.Type.Len) - 1; i >= 0; i-- {
		lane := b.ExtractElement(vector, ir.ConstInt(ir.I64, i))
		first = b.Select(b.Cmp(ir.NE, lane, ir.Zero(lane.Type)), ir.ConstInt(t, i), first)
	}
	return first
}

// libraryCall calls a math function, whose errno nobody reads, if it exists.
func (r *reader) libraryCall(name string, exists bool, c *callSite) *ir.Value {
	g := r.module.Lookup(name)
	if !exists || g != nil && g.IsLocal() {
		return nil
	}
	if g == nil {
		g = &r.module.NewFunc(name, c.signature).Global
	}
	v := r.build.Call(c.signature, g.Address(), c.args...)
	v.SetCallAttrs(ir.Attributes{Func: ir.NoUnwind | ir.WillReturn, Memory: ir.NoMemory})
	return v
}
