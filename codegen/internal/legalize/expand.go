package legalize

import (
	"math/big"

	"gocc/ir"
)

// An expander spells the operations that the machine lacks with simpler ones, or as
// calls to the C library and libgcc. It pays no heed to whether types are legal.
type expander struct {
	ir.Builder
	f *ir.Func
}

// expandOperations reports whether it has changed f. What it leaves of vectors is for scalarizing.
func expandOperations(f *ir.Func, target Target) (changed bool) {
	var work []*ir.Value
	note := func(v *ir.Value) {
		if !target.Supports(v) {
			work = append(work, v)
		}
	}
	for v := range f.Instrs() {
		note(v)
	}
	e := &expander{ir.Builder{Created: note}, f}
	for i := 0; i < len(work); i++ {
		v := work[i]
		e.SetBefore(v)
		result := e.expandInteger(v)
		if result == nil {
			result = e.expandFloat(v)
		}
		if result != nil {
			v.Replace(result)
			changed = true
		}
	}
	return changed
}

func (e *expander) op(op ir.Op, x, y *ir.Value) *ir.Value { return e.Binary(op, 0, x, y) }

func (e *expander) opConst(op ir.Op, x *ir.Value, n int) *ir.Value {
	return e.Binary(op, 0, x, ir.ConstInt(x.Type, int64(n)))
}

func (e *expander) isNegative(x *ir.Value) *ir.Value { return e.Cmp(ir.SLT, x, ir.Zero(x.Type)) }

// power returns 2^n plus delta, of type t.
func power(t *ir.Type, n int, delta int64) *ir.Value {
	value := new(big.Int).Lsh(big.NewInt(1), uint(n))
	return ir.ConstBigInt(t, value.Add(value, big.NewInt(delta)))
}

// repeated returns the constant of type t that has pattern in each period bits.
func repeated(t *ir.Type, pattern int64, period int) *ir.Value {
	value := new(big.Int)
	for range (t.Scalar().Bits + period - 1) / period {
		value.Lsh(value, uint(period)).Or(value, big.NewInt(pattern))
	}
	return ir.ConstBigInt(t, value)
}

// library calls a function of the C library or libgcc that touches no memory of the program's.
func (e *expander) library(name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	return CallLibrary(&e.Builder, name, ir.Attributes{Func: ir.NoUnwind | ir.WillReturn, Memory: ir.NoMemory}, result, args...)
}

// CallLibrary emits a call to the function called name, declaring it if need be.
func CallLibrary(b *ir.Builder, name string, attrs ir.Attributes, result *ir.Type, args ...*ir.Value) *ir.Value {
	f := b.Block().Func
	signature := ir.FuncType(result, generate(len(args), func(i int) *ir.Type { return args[i].Type }), false)
	callee := f.Declare(name, signature, attrs)
	if callee == nil {
		callee = f.Module().Lookup(name).Address()
	}
	return b.Call(signature, callee, args...)
}
