// Package legalize rewrites IR until it has only the types and operations that
// instruction selection knows.
//
// The legal types are i1, i8, i16, i32, i64, ptr, the floating-point types, and the vectors that fill
// one of the target's registers. Any other value becomes a list of parts, in three phases:
// aggregates become their members, vectors whole registers or single lanes, and integers
// 64-bit limbs. The signatures of functions stay as they are, so at a parameter, call
// or return, [ir.OpPart] takes a value apart and [ir.OpJoin] puts it together. Vectors of i1 remain only
// where the machine has mask registers, and as a comparison whose one user extends it to whole lanes.
package legalize

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// A Target says which types and operations one function's machine has, and supplies those on vectors that IR cannot spell.
type Target interface {
	Types() Types
	// Supports reports whether v needs no more than its types made legal.
	Supports(v *ir.Value) bool
	// OperationBits returns the width of the widest register in which the machine applies op to lanes of
	// the given type. In a wider one it is done by halves. For a shift, byConstant says that all lanes
	// move by one constant. OpShuffleVector stands for all that moves lanes, and OpSelect for a choice of whole vectors.
	OperationBits(op ir.Op, lane *ir.Type, byConstant bool) int
	// Convert applies a cast to the given number of lanes in parts, giving registers of one legal type with lanes of
	// type to. If fits, a truncation loses nothing of the lanes as signed numbers. It returns nil if it cannot.
	Convert(b *Builder, op ir.Op, parts []*ir.Value, lanes int, to *ir.Type, fits bool) []*ir.Value
	// SignBits gathers the top bit of each lane into an i32. The register is no wider than those that can be shuffled.
	SignBits(b *Builder, vector *ir.Value) *ir.Value
	// HasMask reports whether comparing registers of the given type yields a mask register, by which they can also be selected.
	HasMask(register *ir.Type) bool
	// Blend returns the lanes of x where those of mask are all ones, and else those of y; or nil if logic does that as well.
	Blend(b *Builder, mask, x, y *ir.Value) *ir.Value
}

// New returns the pass legalize.
func New(targetFor func(*ir.Func) Target) pass.FunctionPass {
	return legalizePass{targetFor: targetFor}
}

type legalizePass struct {
	pass.Required
	pass.Parallel
	targetFor func(*ir.Func) Target
}

func (legalizePass) Name() string { return "legalize" }

func (p legalizePass) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	target := p.targetFor(f)
	types := target.Types()
	changed := expandOperations(f, target)
	if !hasWideValues(f) {
		return pass.PreserveIf(changed, analysis.CFG)
	}
	// In this order a value is split before its users, other than phis.
	order := analysis.DomTree.Result(f, am).Order
	split(f, order, types, aggregates{})
	if split(f, order, types, vectors{types, target}) {
		sweepHalves(order)
		// What has been scalarized may need expanding, and an expansion may yield a pair.
		expandOperations(f, target)
		split(f, order, types, aggregates{})
	}
	split(f, order, types, integers{})
	return pass.Preserve(analysis.CFG)
}

// hasWideValues reports whether f has a value that is no legal scalar.
func hasWideValues(f *ir.Func) bool {
	for v := range f.Instrs() {
		if touchesWideValue(v) {
			return true
		}
	}
	return false
}

// touchesWideValue reports whether v or an operand is no legal scalar. No phase has work for any other instruction.
func touchesWideValue(v *ir.Value) bool {
	if !isLegalScalar(v.Type) {
		return true
	}
	for _, arg := range v.Args() {
		if !isLegalScalar(arg.Type) {
			return true
		}
	}
	return false
}

// sweepHalves erases the joins and halves that have cancelled out, lest they count as uses.
func sweepHalves(order []*ir.Block) {
	for _, b := range slices.Backward(order) {
		for v := range b.Backward() {
			if (v.Op == ir.OpShuffleVector || v.Op == ir.OpBitcast) && !v.HasUses() {
				v.Erase()
			}
		}
	}
}
