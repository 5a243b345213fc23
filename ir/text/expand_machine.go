package text

import "gocc/ir"

// This file expands the intrinsics that are about the machine's registers and the frame.

func (e *expansion) assembly(result *ir.Type, template, constraints string, args ...*ir.Value) *ir.Value {
	asm := ir.ConstInlineAsm(ir.InlineAsm{Template: template, Constraints: constraints, SideEffect: true})
	call := e.Call(signatureOf(result, args), asm, args...)
	call.SetCallAttrs(ir.Attributes{Func: ir.NoUnwind})
	return call
}

// aboveFramePointer returns the address so many words above the frame pointer. Its saved value comes first, and then the return address.
func (e *expansion) aboveFramePointer(words int64) *ir.Value {
	return e.PtrAdd(0, e.Emit(ir.OpFrameAddress, 0, ir.Ptr, ir.Zero(ir.I32)), words*ir.Ptr.Size())
}

// saveRegisters makes the function save every callee-saved register. That includes rbp once it needs a frame pointer.
func (e *expansion) saveRegisters() *ir.Value {
	return e.assembly(ir.Void, "", "r,~{rbx},~{r12},~{r13},~{r14},~{r15}", e.aboveFramePointer(0))
}

// roundingMode renumbers the rounding control of MXCSR as FLT_ROUNDS has it.
func (e *expansion) roundingMode() *ir.Value {
	const modes = 1 | 3<<2 | 2<<4 | 0<<6 // two bits each for nearest, down, up and toward zero
	slot := e.slot(ir.I32)
	e.NamedIntrinsic("llvm.x86.sse.stmxcsr", ir.Void, slot)
	return e.twoBitsAt(modes, e.withConstant(ir.OpLShr, e.Load(ir.I32, slot, slot.Align()), sseRoundingBit))
}

// setRoundingMode sets the rounding control of both the x87 and SSE, from a number as FLT_ROUNDS has it.
func (e *expansion) setRoundingMode() *ir.Value {
	const controls = 3 | 0<<2 | 2<<4 | 1<<6 // two bits each for toward zero, nearest, up and down
	control := e.twoBitsAt(controls, e.args[0])
	slot := e.slot(ir.I32)
	update := func(save, restore string, t *ir.Type, position int64) *ir.Value {
		e.assembly(ir.Void, save+" ($0)", "r,~{memory}", slot)
		others := e.withConstant(ir.OpAnd, e.Load(t, slot, t.Align()), ^(3 << position))
		chosen := e.withConstant(ir.OpShl, control, position)
		if t != ir.I32 {
			chosen = e.Cast(ir.OpTrunc, chosen, t)
		}
		e.Store(e.Binary(ir.OpOr, 0, others, chosen), slot, t.Align())
		return e.assembly(ir.Void, restore+" ($0)", "r,~{memory}", slot)
	}
	update("fnstcw", "fldcw", ir.I16, x87RoundingBit)
	return update("stmxcsr", "ldmxcsr", ir.I32, sseRoundingBit)
}

// Where the rounding control starts in the x87's control word, and in MXCSR.
const (
	x87RoundingBit = 10
	sseRoundingBit = 13
)

// twoBitsAt returns an entry of a table that is packed in an integer.
func (e *expansion) twoBitsAt(table int64, index *ir.Value) *ir.Value {
	position := e.withConstant(ir.OpShl, e.withConstant(ir.OpAnd, index, 3), 1)
	return e.withConstant(ir.OpAnd, e.Binary(ir.OpLShr, 0, ir.ConstInt(ir.I32, table), position), 3)
}

func (e *expansion) withConstant(op ir.Op, x *ir.Value, n int64) *ir.Value {
	return e.Binary(op, 0, x, ir.ConstInt(x.Type, n))
}

// setJump builds __builtin_setjmp on the C library's, as gocc's front end does. The
// buffer has only five words, so it holds the address of a real one in the frame.
func (e *expansion) setJump() *ir.Value {
	const jumpBufferWords = 25
	state := e.slot(ir.Array(ir.I64, jumpBufferWords))
	e.Store(state, e.args[0], 1)
	return e.callWith(ir.Attributes{Func: ir.NoUnwind | ir.ReturnsTwice}, "_setjmp", ir.I32, state)
}

func (e *expansion) longJump() *ir.Value {
	return e.callWith(ir.Attributes{Func: ir.NoUnwind | ir.NoReturn}, "_longjmp", ir.Void, e.Load(ir.Ptr, e.args[0], 1), ir.ConstInt(ir.I32, 1))
}

// readRegister reads the operand of llvm.read_register, and builds what stands for it. Only the frame's registers hold still.
func (r *reader) readRegister(c *callSite) *ir.Value {
	r.expect('(')
	r.expectWord("metadata")
	at, operands := r.tok.start, r.operands(r.metadata())
	r.expect(')')
	for r.funcAttr(&c.attrs) {
	}
	if len(operands) != 1 || operands[0].text != "rsp" && operands[0].text != "rbp" || c.signature != ir.I64 {
		r.failAt(at, "only rsp and rbp can be read by name")
	}
	return r.expansionOf("", ir.I64, c).assembly(ir.I64, "movq %"+operands[0].text+", $0", "=r")
}
