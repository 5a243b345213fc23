package llir

import (
	"math/big"
	"slices"
	"strings"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/value"

	"gocc/ir"
	"gocc/ir/internal/intrinsic"
)

// intrinsic calls an intrinsic as LLVM 14 has it, or expands one that came later.
func (f *function) intrinsic(v *ir.Value) value.Value {
	name, operands := intrinsic.Call(v, "p0i8")
	switch op := v.Op; {
	case op == ir.OpLifetimeStart || op == ir.OpLifetimeEnd:
		const wholeObject = -1
		operands = slices.Insert(operands, 0, ir.ConstInt(ir.I64, wholeObject))
	case op == ir.OpStackSave, op == ir.OpStackRestore, op == ir.OpVAStart, op == ir.OpVAEnd, op == ir.OpVACopy:
		name = op.String()
	case op == ir.OpSCmp || op == ir.OpUCmp:
		return f.threeWayCompare(v)
	case op == ir.OpIsFPClass:
		return f.classTest(v)
	case !strings.HasPrefix(name, "llvm."):
		unsupported(op)
	}
	args, params := make([]value.Value, len(operands)), make([]*ll.Param, len(operands))
	for i, operand := range operands {
		params[i] = ll.NewParam("", f.typ(operand.Type))
		args[i] = ll.NewArg(f.as(operand, params[i].Typ), f.paramAttrs(ir.ParamAttrs{Align: intrinsic.Align(v, i)})...)
	}
	if f.intrinsics[name] == nil {
		f.intrinsics[name] = f.out.NewFunc(name, f.typ(v.Type), params...)
	}
	return f.block.NewCall(f.intrinsics[name], args...)
}

func (f *function) threeWayCompare(v *ir.Value) value.Value {
	greater, less := enum.IPredSGT, enum.IPredSLT
	if v.Op == ir.OpUCmp {
		greater, less = enum.IPredUGT, enum.IPredULT
	}
	b, x, y, t := f.block, f.arg(v, 0), f.arg(v, 1), f.typ(v.Type)
	return b.NewSub(b.NewZExt(b.NewICmp(greater, x, y), t), b.NewZExt(b.NewICmp(less, x, y), t))
}

// classTest expands llvm.is.fpclass. For one sign, each class is a range of encodings.
func (f *function) classTest(v *ir.Value) value.Value {
	x, mask := v.Arg(0), v.Arg(1).Uint()
	width := x.Type.Scalar().Bits
	precision := map[int]int{32: 24, 64: 53, 80: 64, 128: 113}[width]
	power := func(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }
	sum := func(a, b *big.Int) *big.Int { return new(big.Int).Add(a, b) }
	sign, normal := power(width-1), power(precision-1)
	infinity := new(big.Int).Sub(sign, normal) // the x87's stored leading one falls in place too
	classes := []struct {
		from               *big.Int
		positive, negative uint64 // bits of the mask
	}{
		{new(big.Int), 0x40, 0x20}, {power(0), 0x80, 0x10}, {normal, 0x100, 0x8}, {infinity, 0x200, 0x4},
		{sum(infinity, power(0)), 0x1, 0x1}, {sum(infinity, power(precision-2)), 0x2, 0x2}, {from: sign},
	}
	b, t := f.block, x.Type.WithScalar(ir.Int(width))
	bits, no := b.NewBitCast(f.arg(v, 0), f.typ(t)), f.constant(ir.Zero(v.Type))
	result := b.NewOr(no, no)
	test := func(wanted uint64, from, size *big.Int) {
		if mask&wanted != 0 {
			offset := b.NewSub(bits, f.constant(ir.ConstBigInt(t, from)))
			result = b.NewOr(result, b.NewICmp(enum.IPredULT, offset, f.constant(ir.ConstBigInt(t, size))))
		}
	}
	for i, class := range classes[:len(classes)-1] {
		size := new(big.Int).Sub(classes[i+1].from, class.from)
		test(class.positive, class.from, size)
		test(class.negative, sum(sign, class.from), size)
	}
	return result
}
