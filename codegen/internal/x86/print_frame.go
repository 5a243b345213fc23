package x86

import (
	"slices"
	"strconv"

	"gocc/mir"
)

// The prologue and epilogue say, with .cfi directives, how to find the caller's frame at each step.

// pageSize is the most that the stack pointer may move untouched without risk of passing the guard page.
const pageSize = 4096

func itoa(n int64) string { return strconv.FormatInt(n, 10) }

// A frameState is what the directives so far say of the frame.
type frameState uint8

const (
	noFrame frameState = iota
	madeFrame
	// undoneFrame is no frame, but with the registers still said to be where they were saved.
	undoneFrame
)

// framedBlocks returns which blocks start between a prologue and an epilogue.
func framedBlocks(f *mir.Func) []bool {
	framed, seen := make([]bool, len(f.Blocks)), make([]bool, len(f.Blocks))
	for stack := []*mir.Block{f.Blocks[0]}; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		made := framed[b.ID]
		for i := range b.Instrs {
			made = (made || b.Instrs[i].Op == PROLOGUE) && b.Instrs[i].Op != EPILOGUE
		}
		for _, succ := range b.Succs {
			if !seen[succ.ID] {
				seen[succ.ID], framed[succ.ID], stack = true, made, append(stack, succ)
			}
		}
	}
	return framed
}

// savedRegisters returns the registers that the prologue pushes, in order.
func (p *functionPrinter) savedRegisters() (regs []mir.Reg) {
	if p.f.Frame.Pointer {
		regs = append(regs, rbp)
	}
	return slices.AppendSeq(regs, p.f.Frame.Saved.All())
}

// describeFrame corrects the description at the start of a block, which need not continue the one before.
func (p *functionPrinter) describeFrame(made bool) {
	if made && p.described == madeFrame || !made && p.described == noFrame {
		return
	}
	saved := p.savedRegisters()
	switch {
	case made && p.f.Frame.Pointer:
		p.line(".cfi_def_cfa %rbp, 16")
	case made:
		p.line(".cfi_def_cfa_offset ", itoa(int64(8+8*len(saved))+p.f.Frame.Size))
	case p.described == madeFrame:
		p.line(".cfi_def_cfa %rsp, 8")
	}
	for i, r := range saved {
		if !made {
			p.line(".cfi_restore %", registerName(r, 8))
		} else if p.described == noFrame {
			p.line(".cfi_offset %", registerName(r, 8), ", ", itoa(int64(-16-8*i)))
		}
	}
	if p.described = noFrame; made {
		p.described = madeFrame
	}
}

func (p *functionPrinter) printPrologue() {
	p.described = madeFrame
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
		p.line(".cfi_def_cfa_offset ", itoa(depth+frame.Size))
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
	if !p.f.Frame.Pointer {
		p.line(".cfi_def_cfa_register %rsp")
	}
	p.linef("subq $%d, %%rsp", size-pages)
}

func (p *functionPrinter) printEpilogue() {
	frame := &p.f.Frame
	depth := int64(8 + 8*frame.Saved.Len())
	p.described = undoneFrame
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
