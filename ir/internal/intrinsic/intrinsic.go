// Package intrinsic says how the opcodes that LLVM has as intrinsics are written as calls.
package intrinsic

import (
	"strconv"
	"strings"

	"gocc/ir"
)

// A Signature says how an intrinsic is written.
type Signature struct {
	Operands int // -1 for any number
	// overloads lists the types that the name ends in: r for the result's, and a
	// digit for that operand's.
	overloads string
	// Flag, if set, is written as one more operand, an i1.
	Flag ir.Flags
}

// SignatureOf returns the signature of op, which is an intrinsic.
func SignatureOf(op ir.Op) Signature {
	switch op {
	case ir.OpAbs:
		return Signature{1, "0", ir.NSW}
	case ir.OpCtlz, ir.OpCttz:
		return Signature{1, "0", ir.ZeroPoison}
	case ir.OpMemcpy, ir.OpMemmove:
		return Signature{3, "012", ir.Volatile}
	case ir.OpMemset:
		return Signature{3, "02", ir.Volatile}
	case ir.OpFShl, ir.OpFShr, ir.OpFMA, ir.OpFMulAdd:
		return Signature{3, "0", 0}
	case ir.OpSCmp, ir.OpUCmp:
		return Signature{2, "r0", 0}
	case ir.OpReduceFAdd, ir.OpReduceFMul, ir.OpLoadRelative:
		return Signature{2, "1", 0}
	case ir.OpCopySign, ir.OpMinNum, ir.OpMaxNum, ir.OpIsFPClass, ir.OpVACopy, ir.OpExpect,
		ir.OpSSubSat, ir.OpUSubSat, ir.OpSSubOverflow, ir.OpUSubOverflow:
		return Signature{2, "0", 0}
	case ir.OpPrefetch:
		return Signature{4, "0", 0}
	case ir.OpObjectSize:
		return Signature{4, "r0", 0}
	case ir.OpStackSave:
		return Signature{0, "r", 0}
	case ir.OpFrameAddress:
		return Signature{1, "r", 0}
	case ir.OpReturnAddress, ir.OpAssume:
		return Signature{1, "", 0}
	case ir.OpTrap, ir.OpDebugTrap:
		return Signature{0, "", 0}
	case ir.OpPart:
		return Signature{2, "r0", 0}
	case ir.OpConstrained:
		return Signature{-1, "0", 0}
	case ir.OpMaskedLoad, ir.OpGather:
		return Signature{3, "r0", 0}
	case ir.OpMaskedStore, ir.OpScatter:
		return Signature{3, "01", 0}
	case ir.OpTargetAccess, ir.OpNamed, ir.OpNamedAccess:
		return Signature{-1, "", 0}
	case ir.OpJoin, ir.OpTarget:
		return Signature{-1, "r", 0}
	}
	if op.IsCommutative() {
		return Signature{2, "0", 0}
	}
	return Signature{1, "0", 0}
}

// Call returns the name and arguments of the call that stands for v. A pointer
// type is written in the name as pointer.
func Call(v *ir.Value, pointer string) (name string, args []*ir.Value) {
	s, args := SignatureOf(v.Op), v.AppendArgs(nil)
	if s.Flag != 0 {
		args = append(args, ir.ConstBool(v.Has(s.Flag)))
	}
	name = v.Op.String()
	switch {
	case v.Op == ir.OpConstrained:
		name += "." + strings.TrimPrefix(v.ConstrainedOp().String(), "llvm.")
		if v.Has(ir.Signaling) {
			name += "s"
		}
		if v.ConstrainedOp().IsCast() {
			s.overloads = "r0"
		}
	case v.Op.IsNamed():
		name = v.IntrinsicName()
	case v.Has(ir.NoLibCall):
		name += ".inline"
	}
	for _, which := range s.overloads {
		t := v.Type
		if which != 'r' {
			t = args[which-'0'].Type
		}
		name += "." + mangle(t, pointer)
	}
	return name, args
}

// Environment returns the metadata strings that follow the arguments of a constrained operation, and nil for any other.
func Environment(v *ir.Value) []string {
	const rounding, exceptions = "round.dynamic", "fpexcept.strict"
	if v.Op != ir.OpConstrained {
		return nil
	}
	switch v.ConstrainedOp() {
	case ir.OpFCmp:
		return []string{v.Pred.String(), exceptions}
	case ir.OpFPExt, ir.OpFPToSI, ir.OpFPToUI, ir.OpMinNum, ir.OpMaxNum, ir.OpFloor, ir.OpCeil, ir.OpRound, ir.OpFTrunc:
		return []string{exceptions} // the result does not depend on the rounding mode
	}
	return []string{rounding, exceptions}
}

// Align returns the alignment that an intrinsic has for operand i, or 0.
func Align(v *ir.Value, i int) int64 {
	copies := v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove
	switch {
	case i == 0 && (copies || v.Op == ir.OpMemset):
		return v.Align()
	case i == 1 && copies:
		return v.SourceAlign()
	}
	return 0
}

// mangle returns t as it is written in the name of an intrinsic.
func mangle(t *ir.Type, pointer string) string {
	switch t.Kind {
	case ir.PtrKind:
		return pointer
	case ir.FloatKind:
		return "f" + strconv.Itoa(t.Bits)
	case ir.VectorKind:
		return "v" + strconv.Itoa(t.Len) + mangle(t.Elem, pointer)
	case ir.ArrayKind, ir.StructKind: // only in gocc's own, which LLVM never sees
		name := "v" + strconv.Itoa(t.NumMembers())
		for i := range min(t.NumMembers(), max(len(t.Fields), 1)) {
			name += mangle(t.Member(i), pointer)
		}
		return name + "s"
	}
	return t.String()
}
