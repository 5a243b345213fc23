package interp

import (
	"math"
	"math/big"

	"gocc/ir"
)

// A value is what an instruction yields. Its type is known from the context.
// It has no more than four words, so that Go keeps it in registers.
type value struct {
	bits uint64 // a scalar of up to 64 bits, zero-extended
	// unspecified marks the bits of a scalar that another run may give other values. For a wide one it is all or none.
	unspecified uint64
	loan        *loan // of a pointer that is based on an argument
	*large
}

// A large holds, immutably, what does not fit in a word.
type large struct {
	wide    *ir.Value // a scalar of more than 64 bits, as a constant
	members []value   // of a vector, array or struct
}

// poison is that of a scalar; a compound has poison in its members.
var poison = value{large: new(large)}

func (x value) isPoison() bool { return x.large == poison.large }

func isCompound(t *ir.Type) bool { return t.IsVector() || t.IsAggregate() }

func compose(t *ir.Type, member func(i int) value) value {
	members := make([]value, t.NumMembers())
	for i := range members {
		members[i] = member(i)
	}
	return value{large: &large{members: members}}
}

func poisonOf(t *ir.Type) value {
	if isCompound(t) {
		return compose(t, func(i int) value { return poisonOf(t.Member(i)) })
	}
	return poison
}

func (x value) hasPoison() bool {
	if x.large != nil {
		for _, member := range x.members {
			if member.hasPoison() {
				return true
			}
		}
	}
	return x.isPoison()
}

func mask(t *ir.Type) uint64 { return ^uint64(0) >> (64 - t.Bits) }

// integer returns n, truncated or zero-extended to t.
func integer(t *ir.Type, n uint64) value {
	if t.Bits > 64 {
		return fromBits(t, new(big.Int).SetUint64(n))
	}
	return value{bits: n & mask(t)}
}

func boolean(b bool) value {
	if b {
		return value{bits: 1}
	}
	return value{}
}

func signed(t *ir.Type, n uint64) int64 { return int64(n<<(64-t.Bits)) >> (64 - t.Bits) }

func float(t *ir.Type, x float64) value {
	switch t {
	case ir.Half:
		return fromScalar(ir.ConstFloat(t, x))
	case ir.Float:
		return value{bits: uint64(math.Float32bits(float32(x)))}
	}
	return value{bits: math.Float64bits(x)}
}

func (x value) float(t *ir.Type) float64 {
	switch t {
	case ir.Half:
		return ir.ConstFloatBits(t, x.bits, 0).Float()
	case ir.Float:
		return float64(math.Float32frombits(uint32(x.bits)))
	}
	return math.Float64frombits(x.bits)
}

// fromScalar converts a constant number, or poison.
func fromScalar(c *ir.Value) value {
	switch {
	case c.Op == ir.OpPoison:
		return poison
	case c.Type.Bits > 64:
		return value{bits: c.Uint(), large: &large{wide: c}}
	}
	return value{bits: c.Uint()}
}

// fromBits returns the scalar whose encoding is the low bits of n, which is not negative.
func fromBits(t *ir.Type, n *big.Int) value {
	encoding := ir.ConstBigInt(ir.Int(t.Bits), n)
	if t.IsFloat() {
		encoding = ir.FoldOp(ir.OpBitcast, t, encoding)
	}
	return fromScalar(encoding)
}

// encoding is the inverse of fromBits.
func (x value) encoding() *big.Int {
	if x.large == nil || x.isPoison() {
		return new(big.Int).SetUint64(x.bits)
	}
	return ir.FoldOp(ir.OpBitcast, ir.Int(x.wide.Type.Bits), x.wide).BigUint()
}

func (x value) toConstant(t *ir.Type) *ir.Value {
	switch {
	case x.isPoison():
		return ir.Poison(t)
	case isCompound(t):
		members := make([]*ir.Value, len(x.members))
		for i, member := range x.members {
			members[i] = member.toConstant(t.Member(i))
		}
		if t.IsVector() {
			return ir.ConstVector(members...)
		}
		return ir.ConstAggregate(t, members...)
	case t.Bits > 64:
		return x.wide
	case t.IsFloat():
		return ir.ConstFloatBits(t, x.bits, 0)
	}
	return ir.ConstInt(t, int64(x.bits))
}

// freeze replaces each poison in x by the seed's unspecified value.
func (vm *machine) freeze(t *ir.Type, x value) value {
	switch {
	case isCompound(t):
		return compose(t, func(i int) value { return vm.freeze(t.Member(i), x.members[i]) })
	case !x.isPoison():
		return x
	}
	const everyByte = 0x0101010101010101
	return blur(t, integer(t, everyByte*uint64(vm.Seed)))
}

// defined returns a scalar that must not be poison; use says what is done with it.
func (vm *machine) defined(x value, use string) uint64 {
	if x.isPoison() {
		vm.undefined("%s poison", use)
	}
	vm.guessed = vm.guessed || x.unspecified != 0
	return x.bits
}
