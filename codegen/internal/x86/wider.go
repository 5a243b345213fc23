package x86

import (
	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/midend/analysis"
)

// widerChoice is the machine of a function's second version. It has no fused multiply-add, so every result is the same.
var widerChoice = processorChoice{baselineProcessor, "+avx2"}

// Wider returns the machine that most processors have besides that of f, and the attributes that select
// it. It returns nil if the user has chosen f's processor, since that may be meant to rule out the other,
// or has asked for narrow vectors.
func (m costModel) Wider(f *ir.Func) (analysis.MachineTarget, ir.StringAttrs) {
	if choiceOf(f.Attrs.Strings) != (processorChoice{}) || m.target.CPU != "" || m.target.Features != "" {
		return nil, ir.StringAttrs{}
	}
	if width, _ := f.Attrs.Strings.Lookup(settings.VectorWidth); width == "128" {
		return nil, ir.StringAttrs{}
	}
	twin := ir.Func{Attrs: ir.Attributes{Strings: f.Attrs.Strings.With(settings.CPU, widerChoice.cpu).With(settings.Features, widerChoice.features)}}
	return m.ForFunction(&twin), twin.Attrs.Strings
}

// TestWider emits what finds out whether the processor and the kernel run the code of the wider machine, and returns that as an i1.
// It follows Intel's manual, volume 1, 14.7.1: xgetbv exists only if OSXSAVE is set, and leaf 7 only if leaf 0 says so.
func (costModel) TestWider(b *ir.Builder) *ir.Value {
	const template = `xorl %eax, %eax; cpuid; cmpl $$7, %eax; jb 1f
	movl $$1, %eax; cpuid; notl %ecx; testl $$0x18000000, %ecx; jnz 1f
	xorl %ecx, %ecx; xgetbv; notl %eax; testb $$6, %al; jnz 1f
	movl $$7, %eax; xorl %ecx, %ecx; cpuid; movl %ebx, %eax; andl $$32, %eax; jmp 2f
1:	xorl %eax, %eax
2:`
	asm := ir.InlineAsm{Template: template, Constraints: "={ax},~{bx},~{cx},~{dx},~{flags}", SideEffect: true}
	answer := b.Call(ir.FuncType(ir.I32, nil, false), ir.ConstInlineAsm(asm))
	answer.SetCallAttrs(ir.Attributes{Strings: ir.StringAttrs{}.With("feature-test", "")}) // so that -check-each can go past it
	return b.Cmp(ir.NE, answer, ir.Zero(ir.I32))
}
