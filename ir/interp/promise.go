package interp

import "gocc/ir"

// This file holds a call to its attributes, as [ir.Attributes] defines them.

// maxPromises is how many nested calls are watched at once. Each access is checked against them
// all, so deep recursion would take quadratic time; the calls beyond go unchecked.
const maxPromises = 16

const (
	watchedAttrs = ir.WillReturn | ir.NoFree | ir.NoRecurse
	watchedFlags = ir.NoAlias | ir.NoCapture | ir.NoEscape | ir.ReadOnly | ir.WriteOnly

	hiddenEffects = ir.NoHiddenRead | ir.NoHiddenWrite
	otherEffects  = ir.NoOtherRead | ir.NoOtherWrite
)

func joinAttrs(a, b ir.ParamAttrs) ir.ParamAttrs {
	a.Flags |= b.Flags
	a.Align = max(a.Align, b.Align)
	a.Dereferenceable = max(a.Dereferenceable, b.Dereferenceable)
	if a.Type == nil {
		a.Type = b.Type
	}
	return a
}

func (c *call) param(i int) ir.ParamAttrs {
	return joinAttrs(c.written.Param(i), c.declared.Param(i))
}

func (c *call) result() ir.ParamAttrs { return joinAttrs(c.written.Result, c.declared.Result) }

func (c *call) has(attrs ir.FuncAttrs) bool { return (c.written.Func|c.declared.Func)&attrs != 0 }

func (c *call) memory() ir.Memory { return c.written.Memory | c.declared.Memory }

func (c *call) isTail() bool { return c.site != nil && c.site.Flags&(ir.Tail|ir.MustTail) != 0 }

// begin passes the arguments of a call, and starts to watch it.
func (vm *machine) begin(c *call) {
	c.firstObject = len(vm.objects)
	for _, outer := range vm.promises {
		if c.callee != nil && outer.callee == c.callee && c.callee.Has(ir.NoRecurse) {
			vm.undefined("%s, which is norecurse, is called while it runs", c.name())
		}
	}
	for i := range c.args {
		attrs := c.param(i)
		if attrs.Flags&ir.ByVal != 0 {
			c.args[i] = vm.copyArgument(c.args[i], attrs)
		}
		c.args[i] = vm.conform(c, c.argType(i), c.args[i], attrs)
	}
	if len(vm.promises) == maxPromises {
		return
	}
	for i, arg := range c.args {
		if flags := c.param(i).Flags; c.argType(i) == ir.Ptr && (flags&watchedFlags != 0 || c.memory() != 0) {
			c.args[i].loan = &loan{call: c, index: i, flags: flags, address: arg.bits, parent: arg.loan.running()}
			c.loans = append(c.loans, c.args[i].loan)
		}
	}
	if c.loans != nil || c.memory() != 0 || c.has(watchedAttrs) || c.isTail() {
		vm.promises = append(vm.promises, c)
	}
}

// copyArgument makes the copy that byval asks for. That is the caller's read, so the callee's promises do not cover it.
func (vm *machine) copyArgument(original value, attrs ir.ParamAttrs) value {
	vm.defined(original, "a struct is passed from")
	size := uint64(attrs.Type.Size())
	copied := value{bits: vm.allocate(stackObject, size, max(attrs.Align, attrs.Type.Align()))}
	vm.move(copied, original, size, 1, 1)
	return copied
}

// conform holds an argument or a result to its attributes.
func (vm *machine) conform(c *call, t *ir.Type, x value, attrs ir.ParamAttrs) value {
	if t == ir.Ptr {
		isNull := attrs.Flags&ir.NonNull != 0 && x.bits == 0
		if isNull || attrs.Align > 0 && x.bits%uint64(attrs.Align) != 0 {
			x = poison
		}
		if attrs.Dereferenceable > 0 {
			vm.locate(vm.defined(x, "a dereferenceable pointer is"), uint64(attrs.Dereferenceable), 1)
		}
	}
	if attrs.Flags&ir.NoUndef != 0 {
		if x.hasPoison() {
			vm.undefined("poison is passed to or from %s as noundef", c.name())
		}
		// The open bits of a floating-point number are rarely undef's, and they are followed further.
		vm.guessed = vm.guessed || !t.Scalar().IsFloat() && x.isUnspecified()
	}
	return x
}

// end stops watching a call that has returned, or that longjmp is leaving, and returns its result.
func (vm *machine) end(c *call, result value) value {
	if vm.jump != nil {
		vm.checkMayLeave(c)
	} else {
		result = vm.checkResult(c, result)
	}
	if n := len(vm.promises); n > 0 && vm.promises[n-1] == c {
		vm.promises = vm.promises[:n-1]
	}
	c.ended = true
	result.loan = result.loan.running()
	return result
}

func (vm *machine) checkResult(c *call, result value) value {
	if c.has(ir.NoReturn) {
		vm.undefined("%s, which is noreturn, returns", c.name())
	}
	for _, l := range c.loans {
		vm.checkReturn(l, result)
	}
	t := c.resultType()
	if t == ir.Void {
		return result
	}
	for i, arg := range c.args {
		if c.param(i).Flags&ir.Returned != 0 && !arg.isPoison() && !result.isPoison() && arg.bits != result.bits {
			vm.undefined("%s does not return its argument %d, which is marked returned", c.name(), i+1)
		}
	}
	attrs := c.result()
	if o := vm.objectAt(result.bits); attrs.Flags&ir.NoAlias != 0 && o != nil && o.serial < c.firstObject {
		// An allocator may hand out parts of an old object.
		vm.doubt(c.callee, -1, "a result that is noalias is not fresh memory")
	}
	return vm.conform(c, t, result, attrs)
}

func (vm *machine) checkMayLeave(c *call) {
	if c.has(ir.WillReturn) {
		vm.undefined("%s, which is willreturn, does not return", c.name())
	}
}

// leaveAll ends every running call, as exit does.
func (vm *machine) leaveAll() {
	for _, c := range vm.promises {
		vm.checkMayLeave(c)
		c.ended = true
	}
	vm.promises = nil
}

// checkPromises holds an access through p to what the running calls have promised. It reports whether a read may see what is there.
func (vm *machine) checkPromises(o *object, p value, size uint64, write bool) (visible bool) {
	visible = true
	for _, c := range vm.promises {
		var isArgument, mayBeArgument, isWriteOnly bool
		for _, l := range c.loans {
			based, unknown := vm.checkAccess(l, p, size, write)
			isArgument = isArgument || based
			mayBeArgument = mayBeArgument || unknown
			isWriteOnly = isWriteOnly || based && l.flags&ir.WriteOnly != 0
		}
		// What a call has allocated is its own affair, and a constant is not memory that has effects.
		if o.serial >= c.firstObject || o.readOnly {
			continue
		}
		if o.storage == stackObject && c.isTail() && o.serial >= c.frame.firstObject {
			vm.undefined("the tail call of %s touches its caller's stack", c.name())
		}
		reading, writing, what := ir.NoOtherRead, ir.NoOtherWrite, "touches memory"
		// An access that may be of either kind counts as the one that is allowed.
		if isArgument || mayBeArgument && c.memory()&effectOf(write, reading, writing) != 0 {
			reading, writing, what = ir.NoArgRead, ir.NoArgWrite, "touches what an argument points to"
		}
		if write || c.memory()&reading != 0 {
			vm.checkEffect(c, writing, what)
		}
		if c.memory()&reading != 0 || isWriteOnly {
			visible = c.seesOwnWrites(p.bits, size, write) && visible
		}
	}
	return visible
}

func effectOf(write bool, reading, writing ir.Memory) ir.Memory {
	if write {
		return writing
	}
	return reading
}

// seesOwnWrites follows the memory that a call may write but not read. It may still read what it has
// written. Any other read, such as one that a pass has moved out of a loop, gives poison.
func (c *call) seesOwnWrites(address, size uint64, write bool) bool {
	if c.wrote == nil {
		c.wrote = map[uint64]bool{}
	}
	for i := range size {
		if write {
			c.wrote[address+i] = true
		} else if !c.wrote[address+i] {
			return false
		}
	}
	return true
}

func (vm *machine) checkEffect(c *call, effects ir.Memory, what string) {
	if c.memory()&effects != 0 {
		vm.undefined("%s %s, against its memory attribute", c.name(), what)
	}
}

// affect holds effects that are not on any one object to what the running calls have promised.
func (vm *machine) affect(effects ir.Memory, what string) {
	for _, c := range vm.promises {
		vm.checkEffect(c, effects, what)
	}
}

func (vm *machine) checkMayFree(o *object) {
	for _, c := range vm.promises {
		if c.has(ir.NoFree) && o.serial < c.firstObject {
			vm.undefined("%s, which is nofree, frees memory", c.name())
		}
	}
	vm.checkPromises(o, vm.target(o.start), 0, true)
}

// A doubt is a sign that an attribute is wrong. Right
// programs show such signs too, so one counts only against the pass that has just added the attribute.
type doubt struct {
	function *ir.Func
	index    int // of a parameter, or -1 for the result
}

func (vm *machine) doubt(f *ir.Func, index int, message string) {
	if vm.world != nil && f != nil {
		vm.world.doubts[doubt{f, index}] = message
	}
}
