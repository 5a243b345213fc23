package edit

import (
	"gocc/ir"
	"gocc/midend/analysis"
)

// Expand computes a sum as a value of type t, an integer type or ptr.
func Expand(b *ir.Builder, s analysis.Sum, t *ir.Type) *ir.Value {
	if t == ir.Ptr {
		return expandPointer(b, s)
	}
	var total *ir.Value
	// The positive terms come first, so that the others can be subtracted.
	for _, negative := range [2]bool{false, true} {
		for _, term := range s.Terms {
			if term.Scale < 0 != negative {
				continue
			}
			x, op, scale := term.Value, ir.OpAdd, term.Scale
			if x.Type == ir.Ptr {
				x = b.Cast(ir.OpPtrToInt, x, ir.I64)
			}
			x = b.Resize(x, t, !term.Unsigned)
			if negative && total != nil {
				op, scale = ir.OpSub, -scale
			}
			if scale != 1 {
				x = b.Binary(ir.OpMul, 0, x, ir.ConstInt(t, scale))
			}
			if total != nil {
				x = b.Binary(op, 0, total, x)
			}
			total = x
		}
	}
	switch {
	case total == nil:
		return ir.ConstInt(t, s.Const)
	case s.Const == 0:
		return total
	}
	return b.Binary(ir.OpAdd, 0, total, ir.ConstInt(t, s.Const))
}

// expandPointer derives a pointer from the sum's base. Without one, it may point into any object whose address is known.
func expandPointer(b *ir.Builder, s analysis.Sum) *ir.Value {
	if s.IsConst() || s.Terms[0].Value.Type != ir.Ptr || s.Terms[0].Unsigned || s.Terms[0].Scale != 1 {
		return b.Cast(ir.OpIntToPtr, Expand(b, s, ir.I64), ir.Ptr)
	}
	p := s.Terms[0].Value
	if len(s.Terms) > 1 {
		p = b.GEP(0, ir.I8, p, Expand(b, analysis.Sum{Terms: s.Terms[1:]}, ir.I64))
	}
	return b.PtrAdd(0, p, s.Const)
}

// ExpandCount computes a count as an i64.
func ExpandCount(b *ir.Builder, c analysis.Count) *ir.Value {
	n := Expand(b, c.Distance, c.Type)
	if c.Step != 1 {
		n = b.Binary(ir.OpUDiv, 0, n, ir.ConstInt(c.Type, int64(c.Step)))
	}
	if g := c.Guard; g != nil {
		n = b.Select(b.Cmp(g.Pred, Expand(b, g.X, c.Type), Expand(b, g.Y, c.Type)), n, ir.Zero(c.Type))
	}
	return b.Cast(ir.OpZExt, n, ir.I64)
}

// ExpandAt computes the value of type t that an evolution has in iteration i, an i64.
func ExpandAt(b *ir.Builder, e analysis.Evolution, i *ir.Value, t *ir.Type) *ir.Value {
	if i.Op == ir.OpConstInt {
		return Expand(b, e.Start.Plus(i.Int(), e.Step), t)
	}
	distance := analysis.Term{Value: i, Scale: e.Step.Const}
	if !e.Step.IsConst() {
		distance = analysis.Term{Value: b.Binary(ir.OpMul, 0, i, Expand(b, e.Step, ir.I64)), Scale: 1}
	}
	return Expand(b, e.Start.Plus(1, analysis.Sum{Terms: []analysis.Term{distance}}), t)
}

// Freeze returns x, or some fixed value where x is poison or undef.
func Freeze(b *ir.Builder, x *ir.Value) *ir.Value {
	if analysis.IsNeverPoison(x) {
		return x
	}
	return b.Emit(ir.OpFreeze, 0, x.Type, x)
}
