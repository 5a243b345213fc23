package lower

import (
	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/intrinsic"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// This file holds what the built-ins need to know of x86-64.

// stackAlign is the alignment of what alloca returns.
const stackAlign = 16

// jumpBufferSize is that of the C library's jmp_buf.
const jumpBufferSize = 200

// machineBuiltin emits the built-in of the machine that has the given name.
func (f *function) machineBuiltin(name string) *ir.Value {
	frame := func() *ir.Value { return f.b.Emit(ir.OpFrameAddress, 0, ir.Ptr, i32(0)) }
	switch name {
	case "ia32_pause":
		return f.b.NamedIntrinsic("llvm.x86.sse2.pause", ir.Void)
	case "ia32_rdtsc", "readcyclecounter":
		return f.b.NamedIntrinsic("llvm.x86.rdtsc", ir.I64)
	case "unwind_init":
		// rbp cannot be clobbered, but a function that has a frame pointer saves it.
		return f.instruction(ir.Void, "", "r,~{rbx},~{r12},~{r13},~{r14},~{r15}", frame())
	case "thread_pointer":
		return f.instruction(ir.Ptr, "movq %fs:0, $0", "=r")
	case "dwarf_cfa": // above the saved frame pointer and the return address
		return f.b.PtrAdd(0, frame(), 2*ir.Ptr.Size())
	}
	panic("no machine built-in is named " + name)
}

// instruction emits assembly for what the IR has no operation for.
func (f *function) instruction(result *ir.Type, template, constraints string, args ...*ir.Value) *ir.Value {
	asm := ir.ConstInlineAsm(ir.InlineAsm{Template: template, Constraints: constraints, SideEffect: true})
	return f.b.Call(ir.FuncType(result, typesOf(args), false), asm, args...)
}

func (f *function) intrinsic(e *ast.Builtin, args []*ir.Value) *ir.Value {
	t := ir.Void
	if e.Typ.Kind != types.Void {
		t = abi.Scalar(e.Typ)
	}
	return intrinsic.Lookup(e.Name).Lower(intrinsicBuilder{f}, args, t)
}

// intrinsicBuilder is a function as an [intrinsic.Builder].
type intrinsicBuilder struct{ *function }

func (b intrinsicBuilder) IR() *ir.Builder { return &b.b }

func (b intrinsicBuilder) Float(op ir.Op, t *ir.Type, args ...*ir.Value) *ir.Value {
	return b.floatOperation(op, t, args...)
}

func (b intrinsicBuilder) Slot(t *ir.Type) *ir.Value { return b.slot(t, t.Align(), "tmp") }
