package loop

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// A cyclic redundancy check shifts one bit out of a register at each step, and if that was set, flips others:
//
//	for (k = 0; k < 8; k++) crc = crc & 1 ? crc >> 1 ^ POLY : crc >> 1;   =>   crc = crc >> 8 ^ table[crc & 255];
//
// The step is linear over GF(2), so the bits that are shifted out can be looked up together (Sarwate,
// "Computation of Cyclic Redundancy Checks via Table Look-Up", 1988). Running the step on
// symbols, in place of matching its shape, finds it however it is written.

const crcSteps = 8

// An affine is a function of the register: constant, xor the column of each bit that is set there.
type affine struct {
	constant uint64
	columns  [64]uint64
}

func (a affine) xor(b affine) affine {
	for i := range a.columns {
		a.columns[i] ^= b.columns[i]
	}
	a.constant ^= b.constant
	return a
}

// through returns a, followed by the linear function f.
func (a affine) through(f func(uint64) uint64) affine {
	for i, column := range a.columns {
		a.columns[i] = f(column)
	}
	a.constant = f(a.constant)
	return a
}

func (a affine) at(x uint64) uint64 {
	for i, column := range a.columns {
		a.constant ^= column * (x >> i & 1)
	}
	return a.constant
}

// swing returns the xor of the two values that a takes, and whether it takes no others.
func (a affine) swing() (difference uint64, ok bool) {
	for _, column := range a.columns {
		if column != 0 && difference != 0 && column != difference {
			return 0, false
		}
		difference |= column
	}
	return difference, true
}

// choosing returns what is first where a, which takes two values, is its constant, and second elsewhere.
func (a affine) choosing(first, second uint64) affine {
	a = a.through(func(column uint64) uint64 { return min(column, 1) * (first ^ second) })
	a.constant = first
	return a
}

// affineValues are the values of a loop's body that are affine in its register.
type affineValues map[*ir.Value]affine

func (known affineValues) of(v *ir.Value) (affine, bool) {
	if v.Op == ir.OpConstInt && v.Type.Bits <= 64 {
		return affine{constant: v.Uint()}, true
	}
	a, ok := known[v]
	return a, ok
}

func (known affineValues) evaluate(v *ir.Value) (result affine, ok bool) {
	var args [3]affine
	if !v.Op.IsPure() || !v.Type.IsInt() || v.Type.Bits > 64 || v.NumArgs() > len(args) || v.NumArgs() == 0 {
		return result, false
	}
	for i, arg := range v.Args() {
		args[i], ok = known.of(arg)
		if !ok {
			return result, false
		}
	}
	x, y := args[0], v.Arg(v.NumArgs()-1)
	switch {
	case v.Op == ir.OpSub && v.Arg(0).IsZero():
		difference, twoValued := args[1].swing()
		mask := analysis.LowBits(v.Type.Bits)
		return args[1].choosing(-args[1].constant&mask, -(args[1].constant^difference)&mask), twoValued
	case v.Op == ir.OpXor || v.Has(ir.Disjoint):
		return x.xor(args[1]), true
	case v.Op == ir.OpSelect:
		difference := args[1].xor(args[2])
		flips := x.choosing(x.constant*difference.constant, (1-x.constant)*difference.constant)
		return args[2].xor(flips), difference.columns == [64]uint64{}
	case v.NumArgs() > 2 || v.NumArgs() == 2 && y.Op != ir.OpConstInt:
		return result, false
	}
	// What remains has one operand that varies. Without its flags, it folds to a number or to poison.
	apply := func(n uint64) uint64 {
		operands := []*ir.Value{ir.ConstInt(v.Arg(0).Type, int64(n)), y}[:v.NumArgs()]
		folded := ir.FoldOp(v.Op, v.Type, operands...)
		if v.Op == ir.OpICmp {
			folded = ir.FoldCmp(v.Pred, operands[0], y)
		}
		if folded == nil || folded.Op != ir.OpConstInt {
			ok = false
			return 0
		}
		return folded.Uint()
	}
	switch difference, twoValued := x.swing(); {
	case twoValued:
		result = x.choosing(apply(x.constant), apply(x.constant^difference))
	case copiesBits(v.Op):
		result = x.through(apply)
	case v.Op == ir.OpICmp && (v.Pred == ir.SLT && y.IsZero() || v.Pred == ir.SGT && y.IsAllOnes()):
		sign := x.through(func(n uint64) uint64 { return n >> (y.Type.Bits - 1) })
		result = sign.choosing(apply(x.constant), 1-apply(x.constant))
	default:
		return result, false
	}
	return result, ok
}

// copiesBits reports whether each bit of op's result is zero or one bit of its first operand, if any other is constant.
func copiesBits(op ir.Op) bool {
	switch op {
	case ir.OpAnd, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpZExt, ir.OpSExt, ir.OpTrunc:
		return true
	}
	return false
}

// tabulateCRC gives the code after l its result from a table, if l is such a loop, and reports whether it is.
func tabulateCRC(l *pass.Loop, count analysis.Count) bool {
	if last, known := count.Constant(); !known || last != crcSteps-1 || len(l.Blocks) > 1 || l.Func.Has(ir.OptSize|ir.MinSize) {
		return false
	}
	exit := l.Header.Succs()[match.ExitEdge(l, l.Header)]
	for result := range exit.Phis() {
		for register := range l.Header.Phis() {
			start, next := match.LoopOperands(l, register)
			if next != result.Incoming(l.Header) || !next.Type.IsInt() || next.Type.Bits > 64 {
				continue
			}
			whole, isAffine := afterAllSteps(register, next)
			if !isAffine {
				continue
			}
			if value := lookUpCRC(ir.Before(l.Preheader().Terminator()), whole, start); value != nil {
				result.SetIncoming(l.Header, value)
				return true
			}
		}
	}
	return false
}

// afterAllSteps returns the register after the loop as a function of the register before it.
func afterAllSteps(register, next *ir.Value) (whole affine, ok bool) {
	for i := range register.Type.Bits {
		whole.columns[i] = 1 << i
	}
	known := affineValues{register: whole}
	for v := range register.Block().Instrs() {
		if a, ok := known.evaluate(v); ok {
			known[v] = a
		}
	}
	step, ok := known[next]
	for range crcSteps {
		whole = whole.through(func(n uint64) uint64 { return step.at(n) ^ step.constant })
		whole.constant ^= step.constant
	}
	return whole, ok
}

// lookUpCRC computes whole at x, if it shifts all but one byte at either end, or returns nil.
func lookUpCRC(b *ir.Builder, whole affine, x *ir.Value) *ir.Value {
	t, rest := x.Type, x.Type.Bits-crcSteps
	right, left, mixes := rest >= 0, rest >= 0, false
	for i := range rest {
		right = right && whole.columns[i+crcSteps] == 1<<i
		left = left && whole.columns[i] == 1<<(i+crcSteps)
	}
	shift, from := ir.OpLShr, 0
	if !right {
		shift, from = ir.OpShl, rest
	}
	if !right && !left {
		return nil
	}
	entries := make([]*ir.Value, 1<<crcSteps)
	for i := range entries {
		entries[i] = ir.ConstInt(t, int64(whole.at(uint64(i)<<from)))
	}
	for _, column := range whole.columns[from : from+crcSteps] {
		mixes = mixes || column&(column-1) != 0
	}
	if !mixes {
		return nil // shifts will do
	}
	table := b.Block().Func.AddConstant("crc.table", ir.ConstAggregate(ir.Array(t, len(entries)), entries...))
	// The loop only computed with x, which may be poison. An address may not.
	leaving := b.Binary(ir.OpLShr, 0, edit.Freeze(b, x), ir.ConstInt(t, int64(from)))
	index := b.Cast(ir.OpZExt, b.Cast(ir.OpTrunc, leaving, ir.I8), ir.I64)
	value := b.Load(t, b.GEP(ir.InBounds, t, table.Address(), index), t.Align())
	if rest == 0 {
		return value
	}
	return b.Binary(ir.OpXor, 0, value, b.Binary(shift, 0, x, ir.ConstInt(t, crcSteps)))
}
