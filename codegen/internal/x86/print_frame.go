package x86

import (
	"slices"
	"strconv"
)

// The prologue and epilogue say, with .cfi directives, how to find the caller's frame at each step.

// pageSize is the most that the stack pointer may move untouched without risk of passing the guard page.
const pageSize = 4096

func itoa(n int64) string { return strconv.FormatInt(n, 10) }

func (p *functionPrinter) printPrologue() {
	frame, depth := &p.f.Frame, int64(8)
	push := func(name string, described bool) {
		depth += 8
		if p.line("pushq %", name); !described {
			p.line(".cfi_def_cfa_offset ", itoa(depth))
		}
		p.line(".cfi_offset %", name, ", ", itoa(-depth))
	}
	if frame.Pointer {
		push("rbp", false)
		p.line("movq %rsp, %rbp")
		p.line(".cfi_def_cfa_register %rbp")
	}
	for r := range frame.Saved.All() {
		push(registerName(r, 8), frame.Pointer)
	}
	switch {
	case frame.Size == 0:
	case frame.Size > pageSize && p.StackClashProtection:
		p.printProbes(depth)
	case frame.Size == 8:
		p.line("pushq %rax")
	default:
		p.line("subq $", itoa(frame.Size), ", %rsp")
	}
	if frame.Size != 0 && !frame.Pointer {
		p.line(".cfi_def_cfa %rsp, ", itoa(depth+frame.Size))
	}
	if frame.Align > stackAlign {
		p.line("andq $", itoa(-frame.Align), ", %rsp")
	}
}

// printProbes makes a large frame a page at a time, touching each.
func (p *functionPrinter) printProbes(depth int64) {
	size := p.f.Frame.Size
	pages := size &^ (pageSize - 1)
	p.linef("leaq %d(%%rsp), %%r11", -pages)
	if !p.f.Frame.Pointer {
		p.linef(".cfi_def_cfa %%r11, %d", depth+pages)
	}
	p.linef("1: subq $%d, %%rsp", pageSize)
	p.line("orq $0, (%rsp)")
	p.line("cmpq %r11, %rsp")
	p.line("jne 1b")
	p.linef("subq $%d, %%rsp", size-pages)
}

// printEpilogue leaves the description to be restored after the instruction that follows.
func (p *functionPrinter) printEpilogue() {
	frame := &p.f.Frame
	depth := int64(8 + 8*frame.Saved.Len())
	p.line(".cfi_remember_state")
	switch {
	case frame.Dynamic || frame.Align > stackAlign:
		p.line("leaq ", itoa(8-depth), "(%rbp), %rsp")
	case frame.Size != 0:
		if p.line("addq $", itoa(frame.Size), ", %rsp"); !frame.Pointer {
			p.line(".cfi_def_cfa_offset ", itoa(depth))
		}
	}
	for _, r := range slices.Backward(slices.Collect(frame.Saved.All())) {
		depth -= 8
		if p.line("popq %", registerName(r, 8)); !frame.Pointer {
			p.line(".cfi_def_cfa_offset ", itoa(depth))
		}
	}
	if frame.Pointer {
		p.line("popq %rbp")
		p.line(".cfi_def_cfa %rsp, 8")
	}
}
