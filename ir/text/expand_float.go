package text

import (
	"math/big"
	"strings"

	"gocc/ir"
)

// integerLimits returns the least and the greatest integer of a width.
func integerLimits(bits int, signed bool) (least, most *big.Int) {
	least = new(big.Int)
	if signed {
		bits--
		least.Lsh(big.NewInt(-1), uint(bits))
	}
	most = new(big.Int).Lsh(big.NewInt(1), uint(bits))
	return least, most.Sub(most, big.NewInt(1))
}

// convertSaturating converts to an integer. What is out of range becomes the nearest limit, and a NaN becomes zero.
func (e *expansion) convertSaturating() *ir.Value {
	x, signed := e.args[0], e.name == "fptosi.sat"
	if !x.Type.Scalar().IsFloat() || !e.t.Scalar().IsInt() || x.Type.WithScalar(e.t.Scalar()) != e.t {
		return nil
	}
	least, most := integerLimits(e.t.Scalar().Bits, signed)
	// The least integer and the one past the greatest are zero or powers of two. So each is exact, or else
	// beyond every finite number, and then an infinity stands for it. What lies between them converts.
	bound := func(n *big.Int) *ir.Value {
		exact := ir.ConstBigInt(ir.Int(e.t.Scalar().Bits+2), n)
		rounded := ir.FoldOp(ir.OpSIToFP, x.Type.Scalar(), exact)
		if x.Type.IsVector() {
			return ir.ConstSplat(x.Type, rounded)
		}
		return rounded
	}
	convert := ir.OpFPToUI
	if signed {
		convert = ir.OpFPToSI
	}
	// Where the conversion is poison, it is not chosen.
	result := e.Select(e.Cmp(ir.FOGT, x, bound(least)), e.Cast(convert, x, e.t), ir.ConstBigInt(e.t, least))
	result = e.Select(e.Cmp(ir.FOGE, x, bound(new(big.Int).Add(most, big.NewInt(1)))), ir.ConstBigInt(e.t, most), result)
	if !signed {
		return result // a NaN has got the least, which is zero
	}
	return e.Select(e.Cmp(ir.FUNO, x, x), ir.Zero(e.t), result)
}

func (e *expansion) extreme() *ir.Value {
	if x, y := e.args[0], e.args[1]; x.Type == y.Type && x.Type.Scalar().IsFloat() {
		return e.extremeOf(e.name, x, y)
	}
	return nil
}

// extremeOf applies the minimum or maximum of IEEE 754-2019, for which -0 is less than +0.
// If one operand is a NaN, so is the result, except that those whose names end in "num" yield the other.
func (e *expansion) extremeOf(name string, x, y *ir.Value) *ir.Value {
	isMinimum, better := strings.HasPrefix(name, "min"), ir.FOGT
	if isMinimum {
		better = ir.FOLT
	}
	takesX := e.Cmp(better, x, y)
	if e.flags&ir.NoSignedZeros == 0 {
		// Equal numbers differ only if they are zeros, so the sign of one decides.
		bits := e.Cast(ir.OpBitcast, x, x.Type.WithScalar(ir.Int(x.Type.Scalar().Bits)))
		sign := ir.SGE
		if isMinimum {
			sign = ir.SLT
		}
		winsTie := e.Binary(ir.OpAnd, 0, e.Cmp(ir.FOEQ, x, y), e.Cmp(sign, bits, ir.Zero(bits.Type)))
		takesX = e.Binary(ir.OpOr, 0, takesX, winsTie)
	}
	if e.flags&ir.NoNaNs == 0 {
		// So far a NaN in either has made the result y.
		decider := x
		if strings.HasSuffix(name, "num") {
			decider = y
		}
		takesX = e.Binary(ir.OpOr, 0, takesX, e.Cmp(ir.FUNO, decider, decider))
	}
	return e.Select(takesX, x, y)
}

// canonicalize quiets a signalling NaN. Every other number has only one encoding.
func (e *expansion) canonicalize() *ir.Value {
	x := e.args[0]
	return e.Select(e.Cmp(ir.FUNO, x, x), e.Binary(ir.OpFAdd, 0, x, x), x)
}

// fence passes a value through volatile memory, across which no arithmetic is regrouped.
func (e *expansion) fence() *ir.Value {
	x := e.args[0]
	slot := e.slot(x.Type)
	e.Store(x, slot, slot.Align()).Flags = ir.Volatile
	load := e.Load(x.Type, slot, slot.Align())
	load.Flags = ir.Volatile
	return load
}

func (e *expansion) fromHalfBits() *ir.Value {
	return e.Cast(ir.OpFPExt, e.Cast(ir.OpBitcast, e.args[0], ir.Half), e.t)
}

func (e *expansion) toHalfBits() *ir.Value {
	return e.Cast(ir.OpBitcast, e.Cast(ir.OpFPTrunc, e.args[0], ir.Half), ir.I16)
}
