package x86

import (
	"gocc/ir"
	"gocc/mir"
)

// A sum is base + index*scale + offset, which one operand can compute.
type sum struct {
	base, index   *ir.Value
	scale, offset int64
}

// deepestSum bounds the recursion of matching a sum.
const deepestSum = 5

// address returns the memory that the pointer p points to.
func (r *selector) address(p *ir.Value) mir.Operand {
	var s sum
	r.addTerm(&s, p, 1, 0)
	return r.sumOperand(s)
}

// addTerm adds v*scale to s, looking inside v where that pays, and reports whether it fits.
func (r *selector) addTerm(s *sum, v *ir.Value, scale int64, depth int) bool {
	if n, ok := r.imm(v); ok && s.addOffset(n*scale) {
		return true
	}
	if before := *s; depth < deepestSum && v.IsInstr() {
		if r.addParts(s, v, scale, depth+1) {
			return true
		}
		*s = before
	}
	switch {
	case scale == 1 && s.base == nil:
		s.base = v
	case s.index == nil:
		s.index, s.scale = v, scale
	case s.scale == 1 && s.base == nil:
		s.base, s.index, s.scale = s.index, v, scale
	default:
		return false
	}
	return true
}

// addOffset leaves room below 2^31 for the offset of a slot or a symbol.
func (s *sum) addOffset(n int64) bool {
	const limit = 1 << 30
	if n <= -limit || n >= limit || s.offset+n <= -limit || s.offset+n >= limit {
		return false
	}
	s.offset += n
	return true
}

// addParts adds the operands of the instruction v in its place.
func (r *selector) addParts(s *sum, v *ir.Value, scale int64, depth int) bool {
	switch {
	case v.Op == ir.OpGEP:
		var index *ir.Value
		var stride int64
		offset := v.GEPOffset(func(i *ir.Value, size int64) { index, stride = i, size })
		if scale != 1 || !r.worthFolding(v, index == nil) || !s.addOffset(offset) {
			return false
		}
		if index == nil {
			return r.addTerm(s, v.Arg(0), 1, depth)
		}
		before := *s
		if r.addTerm(s, index, stride, depth) && r.addTerm(s, v.Arg(0), 1, depth) {
			return true
		}
		*s = before
		return r.addTerm(s, index, stride, deepestSum) && r.addTerm(s, v.Arg(0), 1, depth)
	case v.Op == ir.OpAdd || v.Op == ir.OpOr && v.Has(ir.Disjoint):
		x, y := v.Arg(0), v.Arg(1)
		if !r.worthFolding(v, y.Op == ir.OpConstInt) {
			return false
		}
		before := *s
		if r.addTerm(s, y, scale, depth) && r.addTerm(s, x, scale, depth) {
			return true
		}
		*s = before
		return r.addTerm(s, y, scale, deepestSum) && r.addTerm(s, x, scale, depth)
	case v.Op == ir.OpShl && v.Arg(1).Op == ir.OpConstInt && v.Arg(1).Uint() <= 3:
		scale <<= v.Arg(1).Uint()
		return scale <= 8 && r.worthFolding(v, false) && r.addTerm(s, v.Arg(0), scale, depth)
	case v.Op == ir.OpIntToPtr && v.Arg(0).Type == ir.I64, v.Op == ir.OpPtrToInt && v.Type == ir.I64:
		return r.addTerm(s, v.Arg(0), scale, depth)
	}
	return false
}

// worthFolding reports whether an operand should compute v, which may only add a constant.
// Folding keeps v's operands alive, and saves nothing if v is computed anyway.
func (r *selector) worthFolding(v *ir.Value, constantStep bool) bool {
	const mostUsers = 16
	if v == r.Root {
		return true
	}
	if !constantStep && !r.IsNear(v) {
		return false
	}
	if v.HasOneUse() || v.Op == ir.OpGEP && v.Arg(0).Op == ir.OpAlloca && constantStep {
		return true
	}
	users := 0
	for use := range v.Uses() {
		switch user := use.User(); {
		case user.Op == ir.OpLoad, user.Op == ir.OpStore && use.Index() == 1, user.Op == ir.OpGEP:
		case user.Op == ir.OpPhi || !constantStep || v.Op != ir.OpGEP:
			return false
		}
		users++
		if users > mostUsers {
			return constantStep
		}
	}
	return true
}

// isFrameOffset reports whether the GEP v is a slot's address plus a constant.
func (r *selector) isFrameOffset(v *ir.Value) bool {
	constant := true
	offset := v.GEPOffset(func(*ir.Value, int64) { constant = false })
	return constant && r.SlotAt(v.Arg(0)) != 0 && new(sum).addOffset(offset)
}

func (r *selector) sumOperand(s sum) mir.Operand {
	if s.scale == 1 && (s.base == nil || r.SlotAt(s.index) != 0 || s.index.IsConst()) {
		s.base, s.index = s.index, s.base
	}
	o := mir.Operand{Kind: mir.Memory, Imm: s.offset}
	if s.index != nil {
		o.Index, o.Scale = r.reg(s.index).Reg, uint8(s.scale)
	}
	switch {
	case s.base == nil:
		if s.scale == 2 {
			o.Reg, o.Scale = o.Index, 1 // which spares a four-byte displacement
		}
	case r.SlotAt(s.base) != 0:
		o.Ref = r.SlotAt(s.base)
	default:
		if g, offset := s.base.SymbolOffset(); g != nil && r.addSymbol(&o, g, offset) {
			break
		}
		o.Reg = r.reg(s.base).Reg
	}
	return o
}

// complexSum extracts the operand for a LEA that computes v, if that replaces two instructions or more.
func (r *selector) complexSum(v *ir.Value) (sum, bool) {
	var s sum
	if !r.addParts(&s, v, 1, 0) || s.index == nil {
		return s, false
	}
	return s, s.scale > 1 || s.offset != 0
}

// elementAddress selects a GEP.
func (r *selector) elementAddress(v *ir.Value) mir.Operand {
	var s sum
	if !r.addParts(&s, v, 1, 0) {
		// Only its constant part is too large.
		s = sum{base: v.Arg(0)}
		offset := v.GEPOffset(func(index *ir.Value, size int64) { s.index, s.scale = index, size })
		return r.emit(ADD, r.emit(LEA, r.sumOperand(s)), r.regImm(ir.ConstInt(ir.I64, offset)))
	}
	switch o := r.sumOperand(s); {
	case o.Ref != 0 || o.Reg == mir.NoReg:
		return r.emit(LEA, o)
	case o.Index == mir.NoReg && o.Imm == 0:
		return mir.RegOp(o.Reg)
	case o.Index == mir.NoReg:
		return r.emit(ADD, mir.RegOp(o.Reg), mir.ImmOp(o.Imm))
	case o.Scale == 1 && o.Imm == 0:
		return r.emit(ADD, mir.RegOp(o.Reg), mir.RegOp(o.Index))
	default:
		return r.emit(LEA, o)
	}
}

func at(base mir.Operand, offset int64) mir.Operand {
	return mir.Operand{Kind: mir.Memory, Reg: base.Reg, Imm: offset}
}
