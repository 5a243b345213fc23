package interp

import "gocc/ir"

// A jump is a call of setjmp, to which longjmp returns.
type jump struct {
	frame  *frame
	call   *ir.Value
	stack  int                  // the height of the stack
	locals map[*object]contents // what the variables that could be in registers held
	result value
}

func (c libcCall) setjmp() uint64 {
	j := jump{frame: c.frame, call: c.site, stack: len(c.stack), locals: map[*object]contents{}}
	for v := c.site.Block().Func.Entry().First(); v != nil && v != c.site; v = v.Next() {
		if v.Op == ir.OpAlloca && mayBeRegister(v) {
			o := c.objectAt(c.frame.values[v.ID].bits)
			j.locals[o] = o.clone()
		}
	}
	c.jumps = append(c.jumps, j)
	c.store(ir.I64, c.pointer(0), 1, nil, value{bits: uint64(len(c.jumps))})
	return 0
}

// mayBeRegister reports whether a stack slot is only loaded and stored, and is not volatile.
func mayBeRegister(slot *ir.Value) bool {
	for use := range slot.Uses() {
		user := use.User()
		isAccess := user.Op == ir.OpLoad || user.Op == ir.OpStore && use.Index() == 1
		isMarker := user.Op == ir.OpLifetimeStart || user.Op == ir.OpLifetimeEnd
		if !isAccess && !isMarker || !user.IsSimple() {
			return false
		}
	}
	return slot.IsStaticAlloca()
}

func (c libcCall) longjmp() uint64 {
	i := c.load(ir.I64, c.pointer(0), 1, nil).bits - 1
	if i >= uint64(len(c.jumps)) || c.jumps[i].frame.ended {
		c.undefined("longjmp to a function that is not running")
	}
	c.jump = &c.jumps[i]
	c.jump.result = value{bits: max(c.arg(1), 1)}
	// A variable that has changed since setjmp is indeterminate (C17 7.13.2.1p3).
	for o, was := range c.jump.locals {
		for offset := range o.size {
			if o.peek(offset) != was.peek(offset) {
				c.scramble(o)
				break
			}
		}
	}
	return 0
}
