package llir

import (
	"math"

	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"

	"gocc/ir"
	"gocc/ir/text"
)

func castConstant(v constant.Constant, t types.Type) constant.Constant {
	if v.Type().Equal(t) {
		return v
	}
	return constant.NewBitCast(v, t)
}

// constant converts v, with i8* for a pointer.
func (c *converter) constant(v *ir.Value) constant.Constant {
	return castConstant(c.operandConstant(v), c.typ(v.Type))
}

// operandConstant converts v, and leaves a symbol's address its own type.
func (c *converter) operandConstant(v *ir.Value) constant.Constant {
	t := c.typ(v.Type)
	switch v.Op {
	case ir.OpConstInt:
		return integer(v, t)
	case ir.OpConstFloat:
		return float(v, t.(*types.FloatType))
	case ir.OpConstZero:
		return constant.NewZeroInitializer(t)
	case ir.OpUndef:
		return constant.NewUndef(t)
	case ir.OpPoison:
		return constant.NewPoison(t)
	case ir.OpGlobal:
		return c.symbols[v.Global()]
	case ir.OpBlockAddress:
		if b := v.AddressedBlock(); !b.IsErased() {
			return constant.NewBlockAddress(c.symbols[&b.Func.Global], c.blocks[b])
		}
		return integer(ir.ConstInt(ir.Ptr, 1), t)
	case ir.OpAddress:
		address := constant.NewGetElementPtr(types.I8, c.constant(v.Arg(0)), constant.NewInt(types.I64, v.Offset()))
		if v.Type == ir.Ptr {
			return address
		}
		return constant.NewPtrToInt(address, t)
	case ir.OpAddressDiff:
		difference := constant.NewSub(constant.NewPtrToInt(c.constant(v.Arg(0)), types.I64), constant.NewPtrToInt(c.constant(v.Arg(1)), types.I64))
		if v.Type == ir.I64 {
			return difference
		}
		return constant.NewTrunc(difference, t)
	}
	return c.aggregate(v, t)
}

func integer(v *ir.Value, t types.Type) constant.Constant {
	switch {
	case v.Type == ir.I1:
		return constant.NewBool(v.IsOne())
	case v.Type != ir.Ptr:
		return &constant.Int{Typ: t.(*types.IntType), X: v.BigInt()}
	case v.IsZero():
		return constant.NewNull(types.I8Ptr)
	}
	return constant.NewIntToPtr(constant.NewInt(types.I64, v.Int()), t)
}

// An exactFloat prints bits that the library would lose, such as a NaN's payload.
type exactFloat struct {
	*constant.Float
	spelling string
}

func (f exactFloat) Ident() string  { return f.spelling }
func (f exactFloat) String() string { return f.Typ.String() + " " + f.spelling }

func float(v *ir.Value, t *types.FloatType) constant.Constant {
	f := &constant.Float{Typ: t, X: v.BigFloat(), NaN: math.IsNaN(v.Float())}
	if f.NaN || v.Type.Bits > 64 {
		return exactFloat{f, new(text.Names).Value(v)}
	}
	return f
}

func (c *converter) aggregate(v *ir.Value, t types.Type) constant.Constant {
	if v.Op == ir.OpConstData && v.Type.Elem == ir.I8 {
		return constant.NewCharArray(v.Data())
	}
	members := make([]constant.Constant, v.Type.NumMembers())
	for i := range members {
		members[i] = c.constant(v.Member(i))
	}
	switch t := t.(type) {
	case *types.VectorType:
		return constant.NewVector(t, members...)
	case *types.ArrayType:
		return constant.NewArray(t, members...)
	}
	return constant.NewStruct(t.(*types.StructType), members...)
}
