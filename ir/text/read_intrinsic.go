package text

import (
	"slices"
	"strings"

	"gocc/ir"
	"gocc/ir/internal/intrinsic"
)

const scopeDeclaration = "llvm.experimental.noalias.scope.decl"

// hintIntrinsics have no result, and no effect on this machine.
var hintIntrinsics = []string{
	scopeDeclaration, "llvm.clear_cache", "llvm.donothing", "llvm.fake.use", "llvm.invariant.end", "llvm.pseudoprobe", "llvm.var.annotation",
}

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
	if stem == scopeDeclaration {
		r.declaresScopes[r.function.Func] = true
	}
	if strings.HasPrefix(stem, "llvm.dbg.") || slices.Contains(hintIntrinsics, stem) {
		r.skipParentheses()
		for r.funcAttr(&c.attrs) {
		}
		return nil
	}
	if stem == "llvm.allow.runtime.check" || stem == "llvm.allow.ubsan.check" {
		r.skipParentheses()
		for r.funcAttr(&c.attrs) {
		}
		return r.identity(ir.ConstBool(true)) // no check is left out for being hot
	}
	if operation, ok := strings.CutPrefix(stem, ir.OpConstrained.String()+"."); ok {
		return r.constrained(name, operation, c)
	}
	if stem == "llvm.read_register" || stem == "llvm.read_volatile_register" {
		return r.readRegister(c)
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
	if handler, ok := c.attrs.Strings.Lookup("trap-func-name"); ok && strings.HasSuffix(stem, "trap") {
		v = r.expansionOf(stem, ir.Void, c).callWith(ir.Attributes{Func: ir.NoUnwind}, handler, ir.Void, c.args...)
	} else if op, ok := opcodes()[stem]; ok {
		v = r.opcodeIntrinsic(op, c)
	} else {
		v = r.expansionOf(strings.TrimPrefix(stem, "llvm."), c.signature.Result, c).expand()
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

func (r *reader) expansionOf(name string, result *ir.Type, c *callSite) *expansion {
	return &expansion{Builder: &r.build, r: r, name: name, args: c.args, t: result, flags: c.flags}
}
