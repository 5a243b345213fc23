// Package sanitize holds the passes that make a program check itself as it runs. They call
// the sanitizers' runtimes that come with gcc, whose interface is that of LLVM's.
//
// A function asks for a pass by an attribute. The pass takes the attribute off, so IR
// that is printed and compiled again is not instrumented twice.
package sanitize

import "gocc/ir"

// beforeUserCode is the priority of a constructor that starts a runtime. Those of programs begin at 101.
const beforeUserCode = 1

// rarely is how many times a check is expected to pass for each time that it fails.
const rarely = 1 << 20

func i32(n int64) *ir.Value { return ir.ConstInt(ir.I32, n) }
func i64(n int64) *ir.Value { return ir.ConstInt(ir.I64, n) }

// declare returns the address of a routine, which it adds to m if need be.
func declare(m *ir.Module, name string, signature *ir.Type) *ir.Value {
	if g := m.Lookup(name); g != nil {
		return g.Address()
	}
	return m.NewFunc(name, signature).Address()
}

// call calls a routine of the runtime, whose type is that of its operands.
func call(b *ir.Builder, name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	params, attrs := make([]*ir.Type, len(args)), ir.Attributes{Func: ir.NoUnwind | ir.NoBuiltin | ir.NoMerge}
	for i, arg := range args {
		params[i] = arg.Type
		if arg.Type == ir.I8 || arg.Type == ir.I16 {
			attrs = attrs.WithParam(i, ir.ParamAttrs{Flags: ir.ZeroExt})
		}
	}
	signature := ir.FuncType(result, params, false)
	v := b.Call(signature, declare(b.Block().Func.Module(), name, signature), args...)
	v.SetCallAttrs(attrs)
	v.Flags |= ir.NoTail // the runtime finds the line by the return address
	return v
}

// newStructor adds a function to a module's constructors or destructors, and returns a builder for its body.
func newStructor(m *ir.Module, list *[]ir.Structor, name string) *ir.Builder {
	f := m.NewFunc(name, ir.FuncType(ir.Void, nil, false))
	f.Linkage, f.DSOLocal, f.Attrs.Func = ir.Internal, true, ir.NoUnwind
	*list = append(*list, ir.Structor{Priority: beforeUserCode, Func: &f.Global})
	return ir.Before(ir.AtEnd(f.NewBlock("entry")).Ret(nil))
}

// newData adds a variable for the runtime to read or write.
func newData(m *ir.Module, name string, init *ir.Value) *ir.Global {
	g := m.NewVar(name, init.Type)
	g.Linkage, g.Init, g.Align = ir.Private, init, init.Type.Align()
	g.DSOLocal, g.NoSanitizeAddress = true, true
	return g
}

func newString(m *ir.Module, text string) *ir.Value {
	g := newData(m, "__asan_text", ir.ConstData(ir.I8, []byte(text+"\x00")))
	g.Constant, g.UnnamedAddr = true, true
	return g.Address()
}

// takeRequest reports whether a module has the given flag, or a function with the given attribute, and clears the flag.
// LLVM leaves its attributes on, and marks the module as done with a flag that has "no" in front.
func takeRequest(m *ir.Module, flag string, attr ir.FuncAttrs) bool {
	if m.Flag("no"+flag) != 0 {
		return false
	}
	if m.Flag(flag) != 0 {
		m.SetFlag(ir.ModuleFlag{Key: flag, Merge: ir.MergeMax})
		return true
	}
	for f := range m.Funcs() {
		if f.Has(attr) {
			return true
		}
	}
	return false
}

// forgetEffects withdraws the promises about f that calls of a runtime would break.
func forgetEffects(f *ir.Func) {
	f.Attrs.Memory = 0
	f.Attrs.Func &^= ir.WillReturn | ir.NoSync | ir.NoFree
}

// rarelyIf makes a block that runs before pos if cond holds, and returns its branch back to pos.
func rarelyIf(cond, pos *ir.Value, name string) *ir.Value {
	head := pos.Block()
	rest := head.SplitBefore(pos, "")
	side := head.Func.NewBlock(name)
	head.Terminator().Erase()
	b := ir.AtEnd(head)
	b.Loc = pos.Loc
	b.CondBr(cond, side, rest).SetWeights([]uint32{1, rarely})
	b.SetAtEnd(side)
	return b.Br(rest)
}

// afterSlots moves the static stack slots of f to its start, and returns the first instruction that follows them.
// The entry block can be split from there on, and they stay static.
func afterSlots(f *ir.Func) *ir.Value {
	first := f.Entry().First()
	for first.IsStaticAlloca() {
		first = first.Next()
	}
	for v := first; v != nil; {
		next := v.Next()
		if v.IsStaticAlloca() {
			v.MoveBefore(first)
		}
		v = next
	}
	return first
}

// exits returns the instructions by which f gives up its frame.
func exits(f *ir.Func) (list []*ir.Value) {
	for block := range f.Blocks() {
		switch last := block.Terminator(); {
		case last.Op != ir.OpRet && last.Op != ir.OpResume:
		case last.Prev() != nil && last.Prev().Has(ir.MustTail):
			list = append(list, last.Prev())
		default:
			list = append(list, last)
		}
	}
	return list
}
