package x86

import (
	"slices"

	"gocc/ir"
	"gocc/mir"
)

// A codeWriter appends instructions on physical registers to a block.
type codeWriter struct {
	f     *mir.Func
	block *mir.Block
	loc   ir.Loc
	// layout is the blocks so far, the present one last.
	layout []*mir.Block
}

// write appends an instruction, and gives its operands their roles. The result is valid until the next one.
func (w *codeWriter) write(op mir.Opcode, width uint8, ops ...mir.Operand) *mir.Instr {
	in := mir.Instr{Op: op, Width: width, Ops: w.f.Operands(ops...), Loc: w.loc}
	for i, d := range instructions[op].Operands {
		in.Ops[i].Role = d.Role
	}
	w.block.Instrs = append(w.block.Instrs, in)
	return w.block.Terminator()
}

// keepNote hands the note of an instruction to the last of those that have been written for it.
func (w *codeWriter) keepNote(in *mir.Instr) {
	if len(w.block.Instrs) > 0 && in.Note != 0 {
		w.block.Terminator().Note = in.Note
	}
}

// rewrite replaces each instruction whose opcode isWanted by what expand writes.
func rewrite(f *mir.Func, isWanted func(mir.Opcode) bool, expand func(*codeWriter, *mir.Instr)) (changed bool) {
	w := &codeWriter{f: f, layout: make([]*mir.Block, 0, len(f.Blocks))}
	var rest []mir.Instr
	for _, b := range f.Blocks {
		w.block, w.layout = b, append(w.layout, b)
		first := 0
		for first < len(b.Instrs) && !isWanted(b.Instrs[first].Op) {
			first++
		}
		if first == len(b.Instrs) {
			continue
		}
		rest = append(rest[:0], b.Instrs[first:]...)
		b.Instrs = b.Instrs[:first]
		for i := range rest {
			if in := &rest[i]; isWanted(in.Op) {
				w.loc = in.Loc
				expand(w, in)
				w.keepNote(in)
			} else {
				w.block.Instrs = append(w.block.Instrs, *in)
			}
		}
		changed = true
	}
	f.SetBlocks(w.layout)
	return changed
}

// repeat writes a loop, whose body ends by setting the flags. It runs again while cond holds.
func (w *codeWriter) repeat(cond mir.Cond, body func()) {
	before := w.block
	loop := &mir.Block{Freq: 2 * before.Freq}
	after := &mir.Block{Freq: before.Freq, Succs: before.Succs, Probs: before.Probs}
	for _, succ := range after.Succs {
		succ.Preds[slices.Index(succ.Preds, before)] = after
	}
	w.write(mir.Jump, 0)
	before.Succs, before.Probs = nil, nil
	before.AddSucc(loop, 1)

	w.block = loop
	body()
	w.write(BRANCH, 0).Cond = cond
	loop.AddSucc(loop, 0.5)
	loop.AddSucc(after, 0.5)
	w.block, w.layout = after, append(w.layout, loop, after)
}
