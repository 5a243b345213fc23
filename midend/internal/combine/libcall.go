package combine

import (
	"math"
	"math/bits"
	"strings"

	"gocc/ir"
	"gocc/ir/libc"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// call replaces a call to the C library by what it is known to do, or returns nil.
func (r *combiner) call(v *ir.Value) *ir.Value {
	if v.Has(ir.MustTail) {
		return nil
	}
	if callee := v.Callee(); callee != nil && callee.Type != v.ElemType && fitsSignature(v, callee.Type) {
		v.ElemType = callee.Type
		return v
	}
	switch name := analysis.LibraryCall(v); name {
	case "":
		return r.addPrototype(v)
	case "malloc", "calloc":
		return r.removeIfUnread(v)
	case "free":
		if v.Arg(1).IsZero() {
			return r.remove(v)
		}
	case "memcpy", "memmove", "memset":
		return r.memoryIntrinsic(v, name)
	case "abs", "labs", "llabs":
		// The least number gives itself, as it does in the library: the caller may have been built with -fwrapv.
		return r.builder.Emit(ir.OpAbs, 0, v.Type, v.Arg(1))
	case "printf":
		return r.printf(v)
	default:
		if libc.Lookup(name).Traits&libc.Checks != 0 {
			return r.dropCheck(v, name[len("__"):len(name)-len("_chk")])
		}
		if v.Type.IsFloat() {
			return r.mathCall(v, strings.TrimSuffix(name, "f"))
		}
		return r.stringCall(v, name)
	}
	return nil
}

// mayCall reports whether a call of the library's function may be made up in v's place.
func mayCall(v *ir.Value, name string) bool { return edit.MayCall(v.Block().Func, name) }

// dropCheck replaces a call of __NAME_chk whose check cannot fail by one of plain, which is NAME.
func (r *combiner) dropCheck(v *ir.Value, plain string) *ir.Value {
	args := v.AppendArgs(nil)[1:]
	args, room := args[:len(args)-1], args[len(args)-1]
	// Room that is unknown is written as the greatest size.
	if !room.IsAllOnes() && !surelyFits(plain, args, room) || !mayCall(v, plain) {
		return nil
	}
	if plain == "memcpy" || plain == "memmove" || plain == "memset" {
		return r.memoryIntrinsic(v, plain)
	}
	return r.callInstead(v, plain, args...)
}

// surelyFits reports whether a call of name writes no more than room bytes.
func surelyFits(name string, args []*ir.Value, room *ir.Value) bool {
	size := args[len(args)-1]
	switch name {
	case "strcat", "strncat":
		return false // that depends on what is there already
	case "strcpy", "stpcpy":
		text, known := constantString(args[1])
		if !known {
			return false
		}
		size = ir.ConstInt(ir.I64, int64(len(text)+1))
	}
	return size == room || analysis.RangeOf(size).Always(ir.ULE, analysis.RangeOf(room))
}

// callInPlaceOf makes a call that is as strict about floating point as v.
func (r *combiner) callInPlaceOf(v *ir.Value, signature *ir.Type, callee *ir.Value, args ...*ir.Value) *ir.Value {
	call := r.builder.Call(signature, callee, args...)
	if v.CallHas(ir.StrictFP) {
		call.SetCallAttrs(ir.Attributes{Func: ir.StrictFP})
	}
	return call
}

// addPrototype gives a library call the right type if the program has declared the function
// in the old style, or with int for size_t. Other passes can then recognize it.
func (r *combiner) addPrototype(v *ir.Value) *ir.Value {
	callee := v.Callee()
	if callee == nil || !callee.IsDeclaration() || v.CallHas(ir.NoBuiltin) || !v.Block().Func.AllowsBuiltin(callee.Name()) {
		return nil
	}
	known := libc.Lookup(callee.Name())
	if known == nil || known.Type == nil || known.Type.Variadic || v.CallAttrs().Convention != ir.CConvention {
		return nil
	}
	signature := known.Type
	if signature == v.ElemType || signature.Result != v.Type || len(signature.Params) != v.NumArgs()-1 {
		return nil
	}
	args := v.AppendArgs(nil)[1:]
	for i, t := range signature.Params {
		if args[i].Type != t && (args[i].Type != ir.I32 || t != ir.I64) {
			return nil
		}
	}
	// The machine passes an int for a size_t with the upper half of its register clear.
	for i, t := range signature.Params {
		args[i] = r.builder.Cast(ir.OpZExt, args[i], t)
	}
	return r.callInPlaceOf(v, signature, v.Arg(0), args...)
}

// fitsSignature reports whether a call that was made without a prototype has just the arguments and result of signature.
func fitsSignature(call *ir.Value, signature *ir.Type) bool {
	if signature.Variadic || call.Type != signature.Result || call.NumArgs()-1 != len(signature.Params) {
		return false
	}
	for i, t := range signature.Params {
		own, declared := call.CallAttrs().Param(i), call.Callee().Attrs.Param(i)
		if call.Arg(i+1).Type != t || (own.Flags^declared.Flags)&(ir.ByVal|ir.SRet) != 0 {
			return false
		}
	}
	// A declaration may itself lack the prototype, and stand for a function that is variadic.
	return !call.Callee().IsDeclaration()
}

func (r *combiner) memoryIntrinsic(v *ir.Value, name string) *ir.Value {
	switch name {
	case "memset":
		r.builder.Memset(v.Arg(1), 1, r.builder.Cast(ir.OpTrunc, v.Arg(2), ir.I8), v.Arg(3))
	case "memcpy":
		r.builder.Copy(ir.OpMemcpy, v.Arg(1), 1, v.Arg(2), 1, v.Arg(3))
	default:
		r.builder.Copy(ir.OpMemmove, v.Arg(1), 1, v.Arg(2), 1, v.Arg(3))
	}
	return v.Arg(1)
}

func constantString(p *ir.Value) (string, bool) { return match.ConstantString(analysis.BaseOffset(p)) }

func constantBytes(p *ir.Value) string { return match.ConstantBytes(analysis.BaseOffset(p)) }

func (r *combiner) stringCall(v *ir.Value, name string) *ir.Value {
	switch name {
	case "strlen":
		if text, ok := constantString(v.Arg(1)); ok {
			return number(v, len(text))
		}
	case "strcpy":
		if text, ok := constantString(v.Arg(2)); ok && mayCall(v, "memcpy") {
			r.builder.Copy(ir.OpMemcpy, v.Arg(1), 1, v.Arg(2), 1, ir.ConstInt(ir.I64, int64(len(text)+1)))
			return v.Arg(1)
		}
	case "strchr":
		if text, ok := constantString(v.Arg(1)); ok && r.imm(v.Arg(2)) {
			if at := strings.IndexByte(text+"\x00", byte(unsigned(v.Arg(2)))); at >= 0 {
				return r.advance(ir.InBounds, v.Arg(1), int64(at))
			}
			return ir.Zero(ir.Ptr)
		}
	case "strcmp", "strncmp", "memcmp":
		return r.comparisonCall(v, name)
	}
	return nil
}

func (r *combiner) comparisonCall(v *ir.Value, name string) *ir.Value {
	p, q, limit := v.Arg(1), v.Arg(2), uint64(math.MaxUint64)
	if name != "strcmp" {
		if !r.imm(v.Arg(3)) {
			return nil
		}
		limit = unsigned(v.Arg(3))
	}
	a, knownA := constantString(p)
	b, knownB := constantString(q)
	if name == "memcmp" {
		a, b = constantBytes(p), constantBytes(q)
		knownA, knownB = uint64(len(a)) >= limit, uint64(len(b)) >= limit
	}
	switch {
	case p == q || limit == 0:
		return number(v, 0)
	case knownA && knownB:
		// Only the sign of the result is specified, and Go too compares unsigned bytes (C17 7.24.4p1).
		return number(v, strings.Compare(a[:min(uint64(len(a)), limit)], b[:min(uint64(len(b)), limit)]))
	case limit == 1 || knownA && a == "" || knownB && b == "":
		// The first bytes decide, and the call would have read both.
		first := func(p *ir.Value) *ir.Value { return r.builder.Cast(ir.OpZExt, r.builder.Load(ir.I8, p, 1), v.Type) }
		return r.builder.Binary(ir.OpSub, ir.NSW, first(p), first(q))
	}
	return nil
}

// nonzeroResult returns a value that is zero exactly when the result of call is, and costs less, or nil.
func (r *combiner) nonzeroResult(call *ir.Value) *ir.Value {
	const mostBytes = 32
	b := r.builder
	b.SetBefore(call) // memory may have changed by the time that the result is tested
	switch analysis.LibraryCall(call) {
	case "strlen":
		return b.Load(ir.I8, call.Arg(1), 1)
	case "memcmp", "bcmp":
		// Both objects have all the bytes, even if the first ones differ (C17 7.24.4.1).
		if size := call.Arg(3); r.imm(size) && unsigned(size)-1 < mostBytes {
			return differingBits(&b, call.Arg(1), call.Arg(2), signed(size))
		}
	case "strchr":
		if set, ok := constantString(call.Arg(1)); ok && !strings.ContainsFunc(set, func(c rune) bool { return c >= 64 }) {
			return isAmong(&b, call.Arg(2), set+"\x00")
		}
	}
	return nil
}

// differingBits compares size bytes as words, of which the last may overlap the one before.
func differingBits(b *ir.Builder, p, q *ir.Value, size int64) *ir.Value {
	word := min(int64(1)<<(bits.Len64(uint64(size))-1), 8)
	t := ir.Int(int(8 * word))
	all := ir.Zero(t)
	for offset := int64(0); offset < size; offset += word {
		load := func(base *ir.Value) *ir.Value {
			return b.Load(t, b.PtrAdd(ir.InBounds, base, min(offset, size-word)), 1)
		}
		all = b.Binary(ir.OpOr, 0, all, b.Binary(ir.OpXor, 0, load(p), load(q)))
	}
	return all
}

// isAmong tests whether the low byte of c is one of set, whose bytes are all below 64.
func isAmong(b *ir.Builder, c *ir.Value, set string) *ir.Value {
	var mask int64
	for _, member := range []byte(set) {
		mask |= 1 << member
	}
	c = b.Cast(ir.OpZExt, b.Cast(ir.OpTrunc, c, ir.I8), ir.I64)
	bit := b.Cast(ir.OpTrunc, b.Binary(ir.OpLShr, 0, ir.ConstInt(ir.I64, mask), c), ir.I1)
	// The shift is poison from 64 up. A select hides that, as an and would not.
	return b.Select(b.Cmp(ir.ULT, c, ir.ConstInt(ir.I64, 64)), bit, ir.ConstBool(false))
}

// printf replaces a printf that formats nothing, and whose count is unused, by putchar.
func (r *combiner) printf(v *ir.Value) *ir.Value {
	format, ok := constantString(v.Arg(1))
	if !ok || v.HasUses() {
		return nil
	}
	literal := !strings.Contains(format, "%")
	switch {
	case format == "":
		return r.remove(v)
	case literal && len(format) == 1:
		return r.callInstead(v, "putchar", ir.ConstInt(ir.I32, int64(format[0])))
	case format == "%c" && v.NumArgs() == 3 && v.Arg(2).Type == ir.I32:
		return r.callInstead(v, "putchar", v.Arg(2))
	}
	return nil
}

// callInstead returns a call of another of the library's functions, or nil if that is not allowed.
func (r *combiner) callInstead(v *ir.Value, name string, args ...*ir.Value) *ir.Value {
	callee, signature := edit.DeclareLibrary(v.Block().Func, name)
	if callee == nil {
		return nil
	}
	return r.callInPlaceOf(v, signature, callee, args...)
}
