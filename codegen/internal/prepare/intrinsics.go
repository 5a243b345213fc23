// Package prepare has the back end's passes over IR that need no knowledge of the
// machine: they lower what instruction selection does not handle, and arrange the
// rest so that it selects well.
package prepare

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// lowering is embedded by the passes without which no code can be made.
type lowering struct {
	pass.Required
	pass.Parallel
}

// LowerIntrinsics replaces the intrinsics that only guide the optimizer, and spells out
// small copies and fills:
//
//	call void @llvm.memcpy(ptr %d, ptr %s, i64 24)   =>   a load and a store of 16 bytes, and of 8
type LowerIntrinsics struct{ lowering }

// Name implements [pass.Pass].
func (LowerIntrinsics) Name() string { return "pre-isel-intrinsic-lowering" }

// Run implements [pass.Pass].
func (LowerIntrinsics) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	changed := false
	for v := range f.Instrs() {
		if v.Op.IsIntrinsic() {
			changed = lowerIntrinsic(v) || changed
		}
	}
	return pass.PreserveIf(changed, analysis.CFG)
}

func lowerIntrinsic(v *ir.Value) bool {
	b := ir.Before(v)
	switch v.Op {
	case ir.OpExpect:
		v.Replace(v.Arg(0))
	case ir.OpAssume:
		v.Erase()
	case ir.OpIsConstant:
		v.Replace(ir.ConstBool(v.Arg(0).Op == ir.OpConstInt || v.Arg(0).Op == ir.OpConstFloat))
	case ir.OpObjectSize:
		v.Replace(ir.ConstInt(v.Type, int64(v.Arg(1).Uint())-1))
	case ir.OpLoadRelative:
		distance := b.Load(ir.I32, b.GEP(0, ir.I8, v.Arg(0), v.Arg(1)), 4)
		v.Replace(b.GEP(0, ir.I8, v.Arg(0), distance))
	case ir.OpVACopy:
		const listSize = 24
		copyInline(b, b.Copy(ir.OpMemcpy, v.Arg(0), 8, v.Arg(1), 8, ir.ConstInt(ir.I64, listSize)))
		v.Erase()
	case ir.OpMemcpy, ir.OpMemmove, ir.OpMemset:
		if size := v.Arg(2); size.Op != ir.OpConstInt || size.Uint() > longestInline || v.Op == ir.OpMemmove && size.Uint() > longestInline/2 {
			return false
		}
		copyInline(b, v)
	default:
		return false
	}
	return true
}

// longestInline is the size past which the C library's wider moves make up for the call.
const longestInline = 128

// copyInline replaces a memcpy, memmove or memset of constant size. The last piece may overlap the one before.
func copyInline(b *ir.Builder, v *ir.Value) {
	size := v.Arg(2).Int()
	var stores []func()
	for done := int64(0); done < size; {
		width := int64(16)
		for width > size || width/2 >= size-done {
			width /= 2
		}
		offset := min(done, size-width)
		done = offset + width
		t := ir.Int(int(8 * width))
		if width == 16 {
			t = ir.Vector(ir.I8, 16)
		}
		aligned := func(align int64) int64 { return min(align, (offset|width)&-(offset|width)) }
		var value *ir.Value
		switch {
		case v.Op != ir.OpMemset:
			value = b.Load(t, b.PtrAdd(0, v.Arg(1), offset), aligned(v.SourceAlign()))
			value.Flags = v.Flags & ir.Volatile
		case t.IsVector():
			value = b.Splat(v.Arg(1), t.Len)
		default:
			value = b.Binary(ir.OpMul, 0, b.Cast(ir.OpZExt, v.Arg(1), t), ir.ConstInt(t, 0x0101010101010101))
		}
		stores = append(stores, func() {
			b.Store(value, b.PtrAdd(0, v.Arg(0), offset), aligned(v.Align())).Flags = v.Flags & ir.Volatile
		})
	}
	for _, store := range stores {
		store()
	}
	v.Erase()
}
