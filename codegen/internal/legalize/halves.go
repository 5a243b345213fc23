package legalize

import (
	"slices"

	"gocc/ir"
)

// A Builder also takes vector registers apart and puts them together, for the operations that a
// machine has only in narrower registers than it has. Between two such operations, the joining
// and the halving cancel out:
//
//	%lo = op half(%x, 0)        %lo2 = op %lo
//	%hi = op half(%x, 1)        %hi2 = op %hi
//	%y = join(%lo, %hi)         %z = join(%lo2, %hi2)      ; and %y is dead
//
// Both are shuffles, and the only ones that legalization leaves whose result differs in width from their operands.
type Builder struct {
	ir.Builder
	halves map[*ir.Value][]*ir.Value
}

func lanesFrom(first, n int) []int { return generate(n, func(i int) int { return first + i }) }

// joined returns the halves of x if it is a join, or nil.
func joined(x *ir.Value) []*ir.Value {
	if x.Op != ir.OpShuffleVector || x.Type.Len != 2*x.Arg(0).Type.Len || !slices.Equal(x.Mask(), lanesFrom(0, x.Type.Len)) {
		return nil
	}
	return x.AppendArgs(nil)
}

// halfOf returns the register of which x is half i, or nil.
func halfOf(x *ir.Value, i int) *ir.Value {
	x = uncast(x)
	if x.Op != ir.OpShuffleVector || 2*x.Type.Len != x.Arg(0).Type.Len || !slices.Equal(x.Mask(), lanesFrom(i*x.Type.Len, x.Type.Len)) {
		return nil
	}
	return x.Arg(0)
}

// uncast returns the register that the register x is with other lanes.
func uncast(x *ir.Value) *ir.Value {
	for x.Op == ir.OpBitcast && x.Arg(0).Type.IsVector() {
		x = x.Arg(0)
	}
	return x
}

// Halves returns the lower and the upper half of the register x.
func (b *Builder) Halves(x *ir.Value) []*ir.Value {
	if known := b.halves[x]; known != nil {
		return known
	}
	// They are made where x is, so that they serve all of its users.
	at := b.after(x)
	half := ir.Vector(x.Type.Elem, x.Type.Len/2)
	sources := joined(uncast(x))
	halves := generate(2, func(i int) *ir.Value {
		if sources != nil {
			return at.Cast(ir.OpBitcast, sources[i], half)
		}
		return at.Shuffle(x, ir.Poison(x.Type), lanesFrom(i*half.Len, half.Len))
	})
	if x.Op != ir.OpCallBr {
		if b.halves == nil {
			b.halves = map[*ir.Value][]*ir.Value{}
		}
		b.halves[x] = halves
	}
	return halves
}

// after returns a builder for the first place at which x is defined. An asm goto has no one such place.
func (b *Builder) after(x *ir.Value) *ir.Builder {
	switch {
	case x.IsConst() || x.Op == ir.OpCallBr:
		return &b.Builder
	case x.Op == ir.OpParam:
		return ir.Before(b.Block().Func.Entry().First())
	}
	return ir.After(x)
}

// Join returns the register that two make up.
func (b *Builder) Join(low, high *ir.Value) *ir.Value {
	t := ir.Vector(low.Type.Elem, 2*low.Type.Len)
	if whole := halfOf(low, 0); whole != nil && (whole == halfOf(high, 1) || high.IsUndefined()) {
		return b.Cast(ir.OpBitcast, whole, t)
	}
	return b.Shuffle(low, high, lanesFrom(0, t.Len))
}

// Pieces returns the first lanes of registers in ones that are at most width bits wide.
func (b *Builder) Pieces(registers []*ir.Value, lanes, width int) []*ir.Value {
	for registers[0].Type.Bits > width {
		var halves []*ir.Value
		for _, x := range registers {
			halves = append(halves, b.Halves(x)...)
		}
		registers = halves
	}
	n := registers[0].Type.Len
	return slices.Clip(registers[:(lanes+n-1)/n])
}

// Regroup returns the first lanes of registers in ones that are exactly width bits wide.
func (b *Builder) Regroup(registers []*ir.Value, lanes, width int) []*ir.Value {
	registers = b.Pieces(registers, lanes, width)
	for registers[0].Type.Bits < width {
		if len(registers)%2 == 1 {
			registers = append(registers, ir.Poison(registers[0].Type))
		}
		registers = generate(len(registers)/2, func(i int) *ir.Value { return b.Join(registers[2*i], registers[2*i+1]) })
	}
	return registers
}

// inPieces applies op to the corresponding registers of each operand, in pieces that are at most width bits wide.
// Each result is as wide as its operands.
func (b *Builder) inPieces(width, lanes int, op func(args []*ir.Value) *ir.Value, operands ...[]*ir.Value) []*ir.Value {
	pieces := generate(len(operands), func(j int) []*ir.Value { return b.Pieces(operands[j], lanes, width) })
	results := generate(len(pieces[0]), func(i int) *ir.Value {
		return op(generate(len(operands), func(j int) *ir.Value { return pieces[j][i] }))
	})
	return b.Regroup(results, lanes, operands[0][0].Type.Bits)
}
