package isel

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// TypeID returns the number by which the function's exception table knows the type that c describes. They count from 1.
func (s *Selector) TypeID(c *ir.Value) int64 {
	if s.typeIDs == nil {
		s.typeIDs = map[*ir.Value]int64{}
	}
	if s.typeIDs[c] == 0 {
		s.typeIDs[c] = int64(len(s.typeIDs) + 1)
	}
	return s.typeIDs[c]
}

// Clauses returns the immediates that tell the printer what a landingpad is entered for:
//
//	n > 0   catch the type with the number n, which the operand's symbol describes; without a symbol, any type
//	n < 0   a filter, of the -n-1 types that follow
//	0       a cleanup
func (s *Selector) Clauses(pad *ir.Value, symbol func(*ir.Global) mir.Ref) (ops []mir.Operand) {
	addType := func(c *ir.Value) {
		o := mir.ImmOp(s.TypeID(c))
		switch {
		case c.Op == ir.OpGlobal:
			o.Ref = symbol(c.Global())
		case !c.IsZero():
			pass.Fail(pad.Loc, "the type in a landingpad's clause must be a symbol or null")
		}
		ops = append(ops, o)
	}
	for _, clause := range pad.Args() {
		if clause.Type.Kind != ir.ArrayKind {
			addType(clause)
			continue
		}
		ops = append(ops, mir.ImmOp(-1-int64(clause.Type.Len)))
		for i := range clause.Type.Len {
			addType(clause.Member(i))
		}
	}
	if pad.IsCleanup() {
		ops = append(ops, mir.ImmOp(0))
	}
	return ops
}
