package x86

import (
	"encoding/binary"
	"math"

	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// constant puts a constant in a new register.
func (r *selector) constant(v *ir.Value) mir.Operand {
	switch {
	case isMask(v.Type):
		return r.maskConstant(v)
	case classOf(v.Type) == xmm:
		return r.vectorConstant(v)
	case v.IsUndefined():
		return r.integer(0, 4)
	case v.Op == ir.OpConstInt:
		return r.integer(intValue(v), widthOf(v.Type))
	case v.Op == ir.OpAddressDiff:
		return r.emitAt(8, SUB, r.constant(v.Arg(0)), r.constant(v.Arg(1)))
	case v.Op == ir.OpAddress:
		return r.symbolAddress(v.Arg(0), v.Offset())
	}
	return r.symbolAddress(v, 0)
}

func (r *selector) integer(n int64, width uint8) mir.Operand {
	switch {
	case width <= 4 || n >= 0 && n <= math.MaxUint32:
		return r.emitAt(4, MOV, mir.ImmOp(int64(int32(n))))
	case fitsInt32(n):
		return r.emitAt(8, MOV, mir.ImmOp(n))
	}
	return r.emitAt(8, MOVABS, mir.ImmOp(n))
}

func (r *selector) vectorConstant(v *ir.Value) mir.Operand {
	switch {
	case v.IsZero() || v.IsUndefined():
		return r.emit(XZERO)
	case v.IsAllOnes() && sizeOf(v.Type) == zmmBytes:
		return r.emit(ZONES)
	case v.IsAllOnes() && r.can(forSize(XONES, sizeOf(v.Type))):
		return r.emit(forSize(XONES, sizeOf(v.Type)))
	}
	return r.loadFrom(v.Type, r.pooled(v))
}

// pooled returns read-only memory that holds a floating-point or vector constant.
func (r *selector) pooled(v *ir.Value) mir.Operand {
	return mir.MemOp(r.Symbol(mir.Symbol{Data: string(appendScalarBytes(nil, v))}))
}

// appendScalarBytes appends a number, or a vector of whole-byte numbers, padded to the size of its type.
func appendScalarBytes(out []byte, v *ir.Value) []byte {
	end := len(out) + int(v.Type.Size())
	switch v.Op {
	case ir.OpConstVector:
		for _, lane := range v.Args() {
			out = appendScalarBytes(out, lane)
		}
	case ir.OpConstFloat:
		lo, hi := v.FloatBits()
		out = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(out, lo), hi)
	case ir.OpConstInt:
		out = binary.LittleEndian.AppendUint64(out, v.Uint())
		if v.Type.Bits > 64 {
			for _, word := range v.BigUint().Rsh(v.BigUint(), 64).Bits() {
				out = binary.LittleEndian.AppendUint64(out, uint64(word))
			}
		}
	}
	return append(out, make([]byte, max(end-len(out), 0))...)[:end]
}

func (r *selector) relocation(g *ir.Global, modifier string) mir.Ref {
	return r.Symbol(mir.Symbol{Name: symbolName(g), Modifier: modifier, Fixed: modifier == "@GOTPCREL" || modifier == "@GOTTPOFF"})
}

// symbolAddress computes the address of a global or a block, plus offset.
func (r *selector) symbolAddress(v *ir.Value, offset int64) mir.Operand {
	var base mir.Operand
	switch {
	case v.Op == ir.OpBlockAddress && v.AddressedBlock().IsErased():
		return r.integer(1+offset, 8)
	case v.Op == ir.OpBlockAddress:
		base = r.emitAt(8, LEA, mir.MemOp(r.Symbol(mir.Symbol{Name: blockLabel(v.AddressedBlock())})))
	case v.Op != ir.OpGlobal:
		pass.Fail(r.Loc, "cannot generate code for the constant %s", v.Op)
	default:
		if o := (mir.Operand{Kind: mir.Memory}); r.addSymbol(&o, v.Global(), offset) {
			return r.emitAt(8, LEA, o)
		}
		base = r.globalAddress(v.Global())
	}
	switch {
	case offset == 0:
		return base
	case fitsInt32(offset):
		return r.emitAt(8, LEA, at(base, offset))
	}
	return r.emitAt(8, ADD, base, r.integer(offset, 8))
}

// addSymbol makes g + offset the base of o, if an operand can name it.
func (r *selector) addSymbol(o *mir.Operand, g *ir.Global, offset int64) bool {
	// The small code model promises only that symbols are this far from the ends of their range.
	const reach = 1 << 24
	offset += o.Imm
	switch {
	case offset <= -reach || offset >= reach:
		return false
	case tlsModel(g) == ir.LocalExec:
		o.Ref, o.Reg = r.relocation(g, "@TPOFF"), r.emitAt(8, THREAD).Reg
	case g.TLS != ir.NotThreadLocal || !isLocal(g) || settings.IsLarge(g):
		return false
	case o.Index != mir.NoReg && (settings.IsPositionIndependent(g.Module()) || offset < 0): // the address would be absolute
		return false
	default:
		o.Ref = r.relocation(g, "")
	}
	o.Imm = offset
	return true
}

// globalAddress computes the address of g in the way that its linkage and the relocation model need.
func (r *selector) globalAddress(g *ir.Global) mir.Operand {
	switch tlsModel(g) {
	case ir.GeneralDynamic, ir.LocalDynamic:
		r.F.Frame.Calls = true
		if r.usesTLSDescriptors {
			return r.describedAddress(g)
		}
		result := r.emitAt(8, TLSCALL, mir.MemOp(r.relocation(g, "@TLSGD")))
		r.Last().Clobbers = callerSaved
		return result
	case ir.InitialExec:
		return r.emitAt(8, ADD, r.emitAt(8, THREAD), mir.MemOp(r.relocation(g, "@GOTTPOFF")))
	}
	if o := (mir.Operand{Kind: mir.Memory}); r.addSymbol(&o, g, 0) {
		return r.emitAt(8, LEA, o)
	}
	if settings.IsLarge(g) && isLocal(g) {
		table := r.emitAt(8, LEA, mir.MemOp(r.Symbol(mir.Symbol{Name: "_GLOBAL_OFFSET_TABLE_"})))
		return r.emitAt(8, ADD, r.emitAt(8, MOVABS, mir.Operand{Kind: mir.Immediate, Ref: r.relocation(g, "@GOTOFF")}), table)
	}
	return r.emitAt(8, MOV, mir.MemOp(r.relocation(g, "@GOTPCREL")))
}

// describedAddress calls the descriptor of a thread-local variable, which yields its distance from the thread's block.
func (r *selector) describedAddress(g *ir.Global) mir.Operand {
	distance := r.emitAt(8, TLSDESC, mir.MemOp(r.relocation(g, "@TLSDESC")), mir.Operand{Kind: mir.Immediate, Ref: r.relocation(g, "@TLSCALL")})
	// The call is meant to keep every other register, but before version 2.40 glibc's may lose the vector ones.
	r.Last().Clobbers = allRegisters&^generalRegisters | mir.SetOf(rax)
	return r.emitAt(8, ADD, distance, r.emitAt(8, THREAD))
}
