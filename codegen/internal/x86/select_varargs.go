package x86

import (
	"slices"

	"gocc/ir"
	"gocc/mir"
)

// A varargsArea is where va_arg finds the arguments that came in registers. Under the System V ABI (3.5.7)
// that is in the frame. Under Microsoft's it is the words that the caller has left just below the other arguments.
type varargsArea struct {
	needed    bool
	registers mir.Operand
}

const (
	savedIntegerBytes = 8 * len(integerArguments)
	savedBytes        = savedIntegerBytes + xmmBytes*numVectorArguments
)

func (r *selector) createVarargsArea() {
	if area := &r.varargs; r.received.positional {
		area.registers = r.incoming(mir.ByValSlot, 0, int64(8*len(r.received.integers)))
	} else {
		area.registers = mir.MemOp(r.F.NewSlot(mir.LocalSlot, int64(savedBytes), xmmBytes))
	}
}

// unnamedArguments returns a result for each register in which one may arrive.
func (r *selector) unnamedArguments() (defs []mir.Operand) {
	if !r.varargs.needed {
		return nil
	}
	named := &r.received
	for _, reg := range named.integers[min(named.usedIntegers, len(named.integers)):] {
		defs = append(defs, r.Receive(nil, ir.I64, reg))
	}
	if named.positional || !r.features.includes(sse2) {
		return defs
	}
	for i := named.usedVectors; i < named.vectors; i++ {
		defs = append(defs, r.Receive(nil, ir.FP128, xmm0+mir.Reg(i)))
	}
	return defs
}

func (r *selector) saveUnnamed(defs []mir.Operand) {
	area := &r.varargs
	for _, def := range defs {
		if reg := mir.Reg(def.Fixed); reg >= xmm0 {
			r.emit(MOVUPS, area.registers.Plus(int64(savedIntegerBytes+xmmBytes*int(reg-xmm0))), def)
		} else {
			r.emitAt(8, MOV, area.registers.Plus(int64(8*slices.Index(r.received.integers, reg))), def)
		}
	}
}

func (r *selector) startVarargs(list *ir.Value) mir.Operand {
	area, to := &r.varargs, r.address(list)
	if r.received.positional {
		return r.emitAt(8, MOV, to, r.emitAt(8, LEA, area.registers.Plus(int64(8*r.received.usedIntegers))))
	}
	r.emitAt(4, MOV, to, mir.ImmOp(int64(8*r.received.usedIntegers)))
	r.emitAt(4, MOV, to.Plus(4), mir.ImmOp(int64(savedIntegerBytes+xmmBytes*r.received.usedVectors)))
	r.emitAt(8, MOV, to.Plus(8), r.emitAt(8, LEA, r.incoming(mir.ByValSlot, r.received.stack, 0)))
	return r.emitAt(8, MOV, to.Plus(16), r.emitAt(8, LEA, area.registers))
}
