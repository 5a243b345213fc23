package x86

import (
	"gocc/ir"
	"gocc/mir"
)

// moveOf returns the opcode that loads or stores a type; for a float or a double, that is scalar.
func moveOf(t *ir.Type, scalar mir.Opcode) mir.Opcode {
	switch {
	case classOf(t) == gpr:
		return MOV
	case sizeOf(t) >= xmmBytes:
		return forSize(MOVUPS, sizeOf(t))
	}
	return scalar
}

func (r *selector) loadFrom(t *ir.Type, memory mir.Operand) mir.Operand {
	if t == ir.Half {
		return r.emitAt(4, MOVTOX, r.loadFrom(ir.I16, memory))
	}
	if sizeOf(t) < 4 {
		return r.emitAt(sizeOf(t), MOVZX, memory)
	}
	return r.emitAt(sizeOf(t), moveOf(t, LOADS), memory)
}

func (r *selector) selectLoad(v, p *ir.Value) mir.Operand {
	if v.Type == ir.Half {
		bits := r.loadFrom(ir.I16, r.address(p))
		r.Last().Volatile = !v.IsSimple()
		return r.emitAt(4, MOVTOX, bits)
	}
	if r.mayBypassCaches(v, MOVNTDQA) {
		return r.emit(forSize(MOVNTDQA, r.width), r.address(p))
	}
	result := r.loadFrom(v.Type, r.address(p))
	r.Last().Volatile = !v.IsSimple()
	return result
}

func (r *selector) selectStore(v, x, p *ir.Value) mir.Operand {
	switch size := sizeOf(x.Type); {
	case v.Ordering == ir.SeqCst:
		r.emitAt(size, XCHG, r.reg(x), r.address(p))
	case r.mayBypassCaches(v, MOVNTPS):
		r.emitAt(size, forSize(MOVNTPS, size), r.address(p), r.reg(x))
	case v.Has(ir.NonTemporal) && v.IsSimple() && classOf(x.Type) == gpr && size >= 4:
		r.emitAt(size, MOVNTI, r.address(p), r.reg(x))
	case !x.IsUndefined() || !v.IsSimple():
		r.storeTo(r.address(p), x)
		r.Last().Volatile = !v.IsSimple()
	}
	return mir.Operand{}
}

// mayBypassCaches reports whether an access to a vector asks for op, which needs it aligned.
func (r *selector) mayBypassCaches(v *ir.Value, op mir.Opcode) bool {
	t := v.AccessType()
	return v.Has(ir.NonTemporal) && v.IsSimple() && t.IsVector() && v.Align() >= t.Size() && r.hasFor(op, t)
}

// storeTo stores x from whichever class of register its bits are in.
func (r *selector) storeTo(memory mir.Operand, x *ir.Value) {
	if x.Op == ir.OpBitcast && x.Type != ir.X86FP80 && x.Arg(0).Type != ir.X86FP80 && !isMask(x.Arg(0).Type) {
		x = x.Arg(0)
	}
	if x.Op == ir.OpConstFloat && r.sse(x) {
		x = ir.FoldOp(ir.OpBitcast, ir.Int(x.Type.Bits), x)
	}
	size := sizeOf(x.Type)
	switch {
	case x.Type == ir.X86FP80:
		r.push(x)
		r.emitAt(size, FSTP, memory)
	case x.Type == ir.Half:
		r.emitAt(size, MOV, memory, r.floatBits(x))
	case x.Op == ir.OpTarget && x.Arg(0) == encodeOperation(MOVFROMX, size):
		r.emitAt(size, MOVFROMX, memory, r.reg(x.Arg(1)))
	default:
		r.emitAt(size, moveOf(x.Type, STORES), memory, r.regImm(x))
	}
}

// update applies op to the memory at p and y.
func (r *selector) update(op mir.Opcode, p, y *ir.Value) mir.Operand {
	memory := r.address(p)
	return r.emitAt(sizeOf(y.Type), op, memory, memory, r.regImm(y))
}

func (r *selector) compareExchange(v, p, expected, value *ir.Value) mir.Operand {
	old := r.emitAt(sizeOf(value.Type), CMPXCHG, r.reg(expected), r.address(p), r.reg(value))
	r.BindParts(v, old, r.boolean(condE))
	return mir.Operand{}
}

// readModifyWrite selects the kinds of atomicrmw that need no loop.
func (r *selector) readModifyWrite(v, p, x *ir.Value) mir.Operand {
	op, value := XADD, r.reg(x)
	switch v.RMWOp() {
	case ir.RMWXchg:
		op = XCHG
	case ir.RMWSub:
		value = r.emit(NEG, value)
	}
	return r.emitAt(sizeOf(x.Type), op, value, r.address(p))
}

// selectFence needs an instruction only to keep a store before a later load.
func (r *selector) selectFence(v *ir.Value) mir.Operand {
	if v.Ordering == ir.SeqCst && !v.Has(ir.SingleThread) {
		return r.emit(MFENCE)
	}
	return r.emit(BARRIER)
}

func (r *selector) selectPrefetch(p, write, locality *ir.Value) mir.Operand {
	if write.IsOne() && r.can(PREFETCHW) {
		return r.emit(PREFETCHW, r.address(p))
	}
	if locality.IsZero() {
		return r.emit(PREFETCHNTA, r.address(p))
	}
	return r.emit(PREFETCH, r.address(p), mir.ImmOp(3-locality.Int()))
}

// copyMemory copies size bytes without making a call.
func (r *selector) copyMemory(to, from mir.Operand, size int64) {
	const longestInline = 256
	if size > longestInline {
		r.emit(REPMOVS, r.emitAt(8, LEA, to), r.emitAt(8, LEA, from), r.integer(size, 8))
		return
	}
	for offset := int64(0); offset < size; {
		t := ir.Vector(ir.I64, 2)
		for width := 64; t.Size() > min(size-offset, r.WidestMove()); width /= 2 {
			t = ir.Int(width)
		}
		r.emitAt(sizeOf(t), moveOf(t, STORES), to.Plus(offset), r.loadFrom(t, from.Plus(offset)))
		offset += t.Size()
	}
}
