package interp

import (
	"slices"
	"strconv"

	"gocc/ir"
	"gocc/ir/libc"
)

// A call is one activation of a function, as its caller sees it.
type call struct {
	site   *ir.Value // nil if the C library or the interpreter's user makes the call
	frame  *frame    // the caller's
	callee *ir.Func  // nil for inline assembly, and for a generated function pointer
	// address is what a call without a callee goes to; 0 for inline assembly.
	address           uint64
	args              []value
	written, declared ir.Attributes // on the site, and on the callee

	firstObject int // the serial of the first object that is allocated for it
	loans       []*loan
	wrote       map[uint64]bool // the addresses, among those that it may write but not read
	ended       bool
}

func (c *call) name() string {
	switch {
	case c.callee != nil:
		return c.callee.Name()
	case c.address != 0:
		return "the function at " + describeForeign(c.address)
	}
	return "asm " + strconv.Quote(c.site.Arg(0).InlineAsm().Template)
}

func (c *call) argType(i int) *ir.Type {
	switch {
	case c.site != nil:
		return c.site.Arg(i + 1).Type
	case i < len(c.callee.Params):
		return c.callee.Params[i].Type
	}
	return ir.Ptr
}

func (c *call) resultType() *ir.Type {
	if c.site != nil {
		return c.site.Type
	}
	return c.callee.Type.Result
}

func (vm *machine) call(fr *frame, v *ir.Value) value {
	c := &call{site: v, frame: fr, written: v.CallAttrs(), args: make([]value, v.NumArgs()-1)}
	for i := range c.args {
		c.args[i] = vm.operand(fr, v.Arg(i+1))
	}
	switch callee := v.Arg(0); {
	case callee.Op != ir.OpInlineAsm:
		c.address = vm.defined(vm.operand(fr, callee), "call to")
		if vm.world == nil || !isForeign(c.address) {
			c.callee = vm.functionAt(c.address)
		}
	case vm.world != nil:
	case callee.InlineAsm().Template == "" && v.Type == ir.Void:
		return value{} // a barrier to the optimizer
	case asksForFeature(v):
		return value{bits: 1} // the interpreter has them all
	default:
		vm.unsupported("inline assembly")
	}
	return vm.invoke(c)
}

// invoke makes a call, and holds it to its attributes.
func (vm *machine) invoke(c *call) value {
	if c.callee != nil {
		c.declared = c.callee.Attrs
	}
	base := len(vm.stack)
	vm.begin(c)
	var result value
	switch {
	case vm.world != nil && vm.world.standsIn(c):
		result = vm.world.callUnknown(c)
	case c.callee.IsDeclaration() || c.site != nil && c.callee.IsInterposable() && (vm.world != nil || yieldsToLibrary(c.callee)):
		result = vm.callLibrary(c)
	default:
		vm.checkSignature(c)
		result = vm.enter(c)
	}
	vm.popStack(base)
	return vm.end(c, result)
}

// yieldsToLibrary reports whether passes may take a weak definition to do what the C library's function does (C17 7.1.3).
func yieldsToLibrary(f *ir.Func) bool {
	known := libc.Lookup(f.Name())
	return known != nil && f.Linkage != ir.External && known.Type == f.Type && known.Traits&(libc.Allocates|libc.Frees) == 0
}

func (vm *machine) checkSignature(c *call) {
	v, f := c.site, c.callee
	if v == nil {
		return
	}
	// C lets a call without a prototype pass more than is needed, and ignore the result.
	matches := len(c.args) >= len(f.Params) && (v.Type == f.Type.Result || !v.HasUses())
	for i := 0; matches && i < len(f.Params); i++ {
		matches = v.Arg(i+1).Type == f.Params[i].Type
	}
	if c.written.Convention != f.Attrs.Convention {
		vm.undefined("%s is called under another convention than its own", f.Name())
	}
	if !matches {
		vm.undefined("%s, of type %s, is called as %s", f.Name(), f.Type, v.ElemType)
	}
}

func (vm *machine) functionAt(address uint64) *ir.Func {
	o := vm.objectAt(address)
	if o.function() == nil || o.start != address {
		vm.undefined("call to what is not a function")
	}
	return o.function()
}

// callAddress makes a call, with pointers as arguments, on behalf of the C library.
func (vm *machine) callAddress(address uint64, args ...value) value {
	f := vm.functionAt(address)
	takesOthers := slices.ContainsFunc(f.Type.Params, func(t *ir.Type) bool { return t != ir.Ptr })
	if !f.IsDeclaration() && (len(f.Params) > len(args) || takesOthers) {
		vm.unsupported("a callback of type %s", f.Type)
	}
	return vm.invoke(&call{callee: f, args: args})
}

// A vaList is the va_list of the System V ABI (section 3.5.7), which lowered va_arg reads directly.
type vaList struct {
	gpOffset, fpOffset uint64
	overflow, saved    uint64
}

// The ends of the two parts of the register save area.
const (
	gpEnd = 6 * 8
	fpEnd = gpEnd + 8*16
)

var vaListType = ir.Struct(ir.I32, ir.I32, ir.Ptr, ir.Ptr)

func (vm *machine) storeVAList(p value, l vaList) {
	fields := []value{{bits: l.gpOffset}, {bits: l.fpOffset}, {bits: l.overflow}, {bits: l.saved}}
	vm.store(vaListType, p, 1, nil, value{large: &large{members: fields}})
}

func (vm *machine) loadVAList(p value) vaList {
	fields := vm.load(vaListType, p, 1, nil).members
	return vaList{fields[0].bits, fields[1].bits, fields[2].bits, fields[3].bits}
}

// next returns the address of the next argument, which has type t. If it is
// passed in memory whatever its type, align is its alignment, and otherwise 0.
func (l *vaList) next(t *ir.Type, align int64) uint64 {
	size := (uint64(t.Size()) + 7) &^ 7
	isSSE := t.IsVector() || t.IsFloat()
	switch {
	case align != 0 || t == ir.X86FP80 || size > 16:
	case isSSE && l.fpOffset < fpEnd:
		l.fpOffset += 16
		return l.saved + l.fpOffset - 16
	case !isSSE && l.gpOffset+size <= gpEnd:
		l.gpOffset += size
		return l.saved + l.gpOffset - size
	}
	slack := uint64(max(align, t.Align(), 8)) - 1
	l.overflow = (l.overflow+slack)&^slack + size
	return l.overflow - size
}

// layOutVarargs puts a call's arguments where the ABI has them, on the stack of
// the callee, and returns the list of those that are not named.
func (vm *machine) layOutVarargs(site *ir.Value, args []value) vaList {
	const overflowAlign = 64
	passed := func(i int) (*ir.Type, int64) {
		if attrs := site.ArgAttrs(i); attrs.Flags&ir.ByVal != 0 {
			return attrs.Type, max(attrs.Align, 8)
		}
		return site.Arg(i + 1).Type, 0
	}
	measure := vaList{fpOffset: gpEnd}
	for i := range args {
		measure.next(passed(i))
	}
	list := vaList{0, gpEnd, vm.allocate(stackObject, measure.overflow, overflowAlign), vm.allocate(stackObject, fpEnd, 16)}
	unnamed := list
	for i, arg := range args {
		if t, align := passed(i); align != 0 {
			vm.move(value{bits: list.next(t, align)}, arg, uint64(t.Size()), 1, 1)
		} else {
			vm.store(t, value{bits: list.next(t, 0)}, 1, nil, arg)
		}
		if i < len(site.ElemType.Params) {
			unnamed = list
		}
	}
	return unnamed
}

// asksForFeature reports whether a call is marked as assembly that only finds out whether the processor can do something.
func asksForFeature(call *ir.Value) bool {
	_, marked := call.CallAttrs().Strings.Lookup("feature-test")
	return marked && call.Type.IsInt()
}
