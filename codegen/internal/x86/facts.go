package x86

import "gocc/ir"

// This file answers the questions of package prepare.

// IndexScale implements [prepare.Target]. An address scales its index by up to 8.
func (*Subtarget) IndexScale(size int64) int64 {
	scale := min(size&-size, 8)
	// A small odd factor that remains is one LEA. Any other takes a multiplication or a shift, which can do it all.
	if rest := size / scale; rest > 9 || rest > 1 && rest%2 == 0 {
		return 1
	}
	return scale
}

// AddsToAddress implements [prepare.Target].
func (*Subtarget) AddsToAddress(offset int64) bool { return fitsInt32(offset) }

// QuickerDivision implements [prepare.Target]. On Intel's processors before
// Ice Lake, dividing in 32 bits is about three times as quick as in 64.
func (*Subtarget) QuickerDivision(t *ir.Type) *ir.Type {
	if t == ir.I64 {
		return ir.I32
	}
	return nil
}

// MultipliesHigh implements [prepare.Target].
func (*Subtarget) MultipliesHigh(t *ir.Type) bool { return !t.IsVector() || t.Elem.Bits < 64 }

// AtomicBytes implements [prepare.Target].
func (*Subtarget) AtomicBytes() int64 { return 8 }

// HasAtomic implements [prepare.Target]. The other locked instructions do not yield the old value.
func (*Subtarget) HasAtomic(op ir.RMWOp) bool {
	return op == ir.RMWXchg || op == ir.RMWAdd || op == ir.RMWSub
}

// WidestMove implements [prepare.Target]. A wider one would leave the upper halves in use.
func (s *Subtarget) WidestMove() int64 {
	if !s.features.includes(sse2) {
		return 8
	}
	return xmmBytes
}

// VAListBytes implements [prepare.Target] (System V ABI 3.5.7).
func (*Subtarget) VAListBytes() int64 { return 24 }

// Latency implements [prepare.Target], from the cost of the scalar instruction.
func (*Subtarget) Latency(op ir.Op) int32 {
	const cacheHit = 5
	instruction := ADD
	switch op {
	case ir.OpZExt, ir.OpTrunc, ir.OpGEP, ir.OpBitcast, ir.OpFreeze: // these seldom take an instruction
		return 0
	case ir.OpLoad:
		return cacheHit
	case ir.OpMul:
		instruction = IMUL
	case ir.OpUMulHigh, ir.OpSMulHigh:
		instruction = MULWIDE
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		instruction = DIVWIDE
	case ir.OpCtpop:
		instruction = POPCNT
	case ir.OpCtlz:
		instruction = LZCNT
	case ir.OpCttz:
		instruction = TZCNT
	}
	return int32(instructions[instruction].Cost)
}

// LoadStackGuard implements [prepare.Target]. The C library keeps the secret in the thread's control block.
func (*Subtarget) LoadStackGuard(b *ir.Builder) *ir.Value {
	asm := ir.ConstInlineAsm(ir.InlineAsm{Template: "movq %fs:40, $0", Constraints: "=r", SideEffect: true})
	return b.Call(ir.FuncType(ir.I64, nil, false), asm)
}
