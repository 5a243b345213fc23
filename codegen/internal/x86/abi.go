package x86

import (
	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// This file places arguments and results as the System V ABI (3.2.3) or another
// convention says. The frontend has already turned aggregates into scalars, byval and sret.

// An argumentPlace is a register, or else an offset among the arguments on the stack.
type argumentPlace struct {
	reg    mir.Reg
	offset int64
}

// An argumentAssigner counts what the arguments so far have used.
type argumentAssigner struct {
	*convention
	types legalize.Types
	// named is how many more arguments have a parameter of their own.
	named                     int
	usedIntegers, usedVectors int
	stack, align              int64
	// widest is the size of the widest vector in a register, if that is wider than an SSE register.
	widest uint8
}

func (r *selector) newAssigner(c ir.Convention, signature *ir.Type) argumentAssigner {
	a := argumentAssigner{convention: &conventions[c], types: r.Selector.Types, named: len(signature.Params)}
	if c == ir.PreserveNoneConvention && signature.Variadic {
		a.convention = &conventions[ir.CConvention] // whose registers va_start knows
	}
	if a.positional {
		a.stack = int64(8 * len(a.integers))
	}
	return a
}

// widestIn returns the size of the widest of parts, if that is wider than an SSE register, and else 0.
func widestIn(parts []*ir.Type) (widest uint8) {
	for _, t := range parts {
		if sizeOf(t) > xmmBytes {
			widest = max(widest, sizeOf(t))
		}
	}
	return widest
}

// assign appends the place of each register-sized part of the next argument.
func (a *argumentAssigner) assign(places []argumentPlace, t *ir.Type, attrs ir.ParamAttrs) []argumentPlace {
	a.named--
	switch {
	case a.positional:
		return append(places, a.assignByPosition(t, attrs))
	case attrs.Flags&ir.ByVal != 0:
		align := attrs.Align
		if align == 0 {
			align = attrs.Type.Align()
		}
		return append(places, a.onStack(attrs.Type.Size(), align))
	case t == ir.I128 && a.usedIntegers+2 > len(a.integers):
		return append(places, a.onStack(8, 16), a.onStack(8, 8))
	case a.types.IsLegal(t):
		return append(places, a.assignPart(t))
	}
	for _, part := range a.types.Parts(t) {
		places = append(places, a.assignPart(part))
	}
	return places
}

func (a *argumentAssigner) assignPart(t *ir.Type) argumentPlace {
	switch {
	case classOf(t) == gpr && a.usedIntegers < len(a.integers):
		a.usedIntegers++
		return argumentPlace{reg: a.integers[a.usedIntegers-1]}
	case sizeOf(t) > xmmBytes && a.named < 0: // va_start saves only the SSE registers
	case classOf(t) == xmm && t != ir.X86FP80 && a.usedVectors < a.vectors:
		a.widest = max(a.widest, widestIn([]*ir.Type{t}))
		a.usedVectors++
		return argumentPlace{reg: xmm0 + mir.Reg(a.usedVectors-1)}
	}
	return a.onStack(t.Size(), t.Align())
}

func (a *argumentAssigner) assignByPosition(t *ir.Type, attrs ir.ParamAttrs) argumentPlace {
	if t.Size() > 8 || t.IsVector() || t.IsAggregate() || attrs.Flags&ir.ByVal != 0 {
		pass.Fail(ir.Loc{}, "under win64cc, an argument that is no scalar of up to eight bytes must be passed as a pointer")
	}
	position := a.usedIntegers
	a.usedIntegers++
	switch {
	case position >= len(a.integers):
		return a.onStack(8, 8)
	case classOf(t) == xmm:
		return argumentPlace{reg: xmm0 + mir.Reg(position)}
	}
	return argumentPlace{reg: a.integers[position]}
}

func (a *argumentAssigner) onStack(size, align int64) argumentPlace {
	offset := alignUp(a.stack, max(align, 8))
	a.stack, a.align = offset+alignUp(size, 8), max(a.align, align)
	return argumentPlace{offset: offset}
}

// FitsResultRegisters reports whether a value of type result can be returned in registers.
func (s *Subtarget) FitsResultRegisters(result *ir.Type) bool {
	if s.Types().IsLegal(result) {
		return true
	}
	_, ok := resultRegisters(s.Types().Parts(result))
	return ok
}

// resultRegisters returns the register for each part of a result; an x86_fp80, which
// is returned on the x87 stack, gets none. It reports false if there are too many.
func resultRegisters(parts []*ir.Type) ([]mir.Reg, bool) {
	integers, vectors := []mir.Reg{rax, rdx, rcx}, []mir.Reg{xmm0, xmm0 + 1, xmm0 + 2, xmm0 + 3}
	x87 := []mir.Reg{mir.NoReg, mir.NoReg}
	regs := make([]mir.Reg, len(parts))
	for i, t := range parts {
		free := &integers
		if t == ir.X86FP80 {
			free = &x87
		} else if classOf(t) == xmm {
			free = &vectors
		}
		if len(*free) == 0 {
			return nil, false
		}
		regs[i], *free = (*free)[0], (*free)[1:]
	}
	return regs, true
}
