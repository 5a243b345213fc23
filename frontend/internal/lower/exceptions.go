package lower

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/ir"
)

// Under -fexceptions, the cleanups of variables also run when an exception leaves their scope. So does
// the end of a thread, by pthread_exit or by cancellation, which the C library makes an exception.
//
// Calls are first made as in any function, and only noted. Once the body is complete, those that may throw become
// invokes. The code that they unwind to calls the cleanups from the innermost outward, and lets the exception go on.

// personalityName is libgcc's routine for C, which knows cleanups and no handlers.
const personalityName = "__gcc_personality_v0"

// A protection is the part of a function in which an exception must run one variable's cleanup.
type protection struct {
	object *ast.Object
	loc    ir.Loc
	outer  *protection // of the variable whose cleanup comes next, or nil
	calls  []*ir.Value // those for which this is the innermost
	block  *ir.Block   // that calls the cleanup, once an exception can get there
}

// protect starts the protection of a variable that has just been initialized.
func (f *function) protect(object *ast.Object) *protection {
	p := &protection{object: object, loc: f.b.Loc, outer: f.protection()}
	f.protections = append(f.protections, p)
	return p
}

// protection returns the innermost one in force, or nil.
func (f *function) protection() *protection {
	for _, c := range slices.Backward(f.cleanups) {
		if c.kind == callCleanup {
			return c.protection
		}
	}
	return nil
}

// cover notes that an exception from call starts with p's cleanup. With no p, it just leaves the function.
func (p *protection) cover(call *ir.Value) {
	if p != nil {
		p.calls = append(p.calls, call)
	}
}

// finishProtections builds the landing pads.
func (f *function) finishProtections() {
	if !f.Exceptions {
		return
	}
	exceptionType := ir.Struct(ir.Ptr, ir.I32)
	var exception *ir.Value // a slot in which it waits for the cleanups
	// An inner protection comes later in the list, and adds the call of its cleanup to the outer one.
	for _, p := range slices.Backward(f.protections) {
		// What returns twice is setjmp or vfork, neither of which throws.
		calls := slices.DeleteFunc(p.calls, func(call *ir.Value) bool { return !call.MayUnwind() || call.CallHas(ir.ReturnsTwice) })
		if len(calls) == 0 && p.block == nil {
			continue
		}
		if exception == nil {
			exception = f.slot(exceptionType, exceptionType.Align(), "exception")
			f.fn.Personality = f.personality()
		}
		f.b.Loc = p.loc
		if len(calls) > 0 {
			f.b.SetAtEnd(f.fn.NewBlock("lpad"))
			f.b.Store(f.b.Emit(ir.OpLandingPad, 0, exceptionType), exception, exception.Align())
			f.b.Br(f.cleanupBlock(p))
		}
		// Backward, so that splitting a block moves each instruction only once.
		for _, call := range slices.Backward(calls) {
			call.ToInvoke(f.b.Block())
		}
		f.b.SetAtEnd(p.block)
		p.outer.cover(f.callCleanup(p.object))
		if p.outer != nil {
			f.b.Br(f.cleanupBlock(p.outer))
		} else {
			f.b.Emit(ir.OpResume, 0, ir.Void, f.b.Load(exceptionType, exception, exception.Align()))
		}
	}
	if exception != nil {
		f.fn.SeparateInvokes()
	}
}

func (f *function) cleanupBlock(p *protection) *ir.Block {
	if p.block == nil {
		p.block = f.fn.NewBlock("ehcleanup")
	}
	return p.block
}

func (u *unit) personality() *ir.Value {
	return u.runtime(personalityName, &signature{typ: ir.FuncType(ir.I32, nil, true)})
}
