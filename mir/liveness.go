package mir

// Liveness returns, by block ID, the registers whose values may still be read from the start of each
// block and from its end, in increasing order. It covers virtual and physical registers, in SSA form or not.
//
// A phi reads each operand at the end of its predecessor, and writes its result after the start of its block. A register that
// the machine reserves, such as the stack pointer, or that the caller expects back, counts only where an instruction names it.
func (f *Func) Liveness() (in, out [][]Reg) {
	in, out = make([][]Reg, len(f.Blocks)), make([][]Reg, len(f.Blocks))
	// writes holds, for each block, the latest register to be followed if the block writes it.
	writes := make([]Reg, len(f.Blocks))
	for i, mentions := range f.mentions() {
		r := Reg(i)
		for _, b := range mentions.writtenIn {
			writes[b.ID] = r
		}
		// The value is live on every path back from a read, as far as a write. Registers
		// are followed in order, so one that is in a list already is the last there.
		add := func(list *[]Reg) bool {
			isNew := len(*list) == 0 || (*list)[len(*list)-1] != r
			if isNew {
				*list = append(*list, r)
			}
			return isNew
		}
		starts, ends := mentions.readFromStart, mentions.readAtEnd
		for len(starts)+len(ends) > 0 {
			for _, b := range starts {
				if add(&in[b.ID]) {
					ends = append(ends, b.Preds...)
				}
			}
			starts = starts[:0]
			for _, b := range ends {
				if add(&out[b.ID]) && writes[b.ID] != r {
					starts = append(starts, b)
				}
			}
			ends = ends[:0]
		}
	}
	return in, out
}

// mentions are the blocks that write one register, those that read it before they write it, and those at whose end a phi reads it.
type mentions struct{ writtenIn, readFromStart, readAtEnd []*Block }

// mentions returns those of each register.
func (f *Func) mentions() []mentions {
	all := make([]mentions, VirtualReg(len(f.Virtuals)))
	isLast := func(list []*Block, b *Block) bool { return len(list) > 0 && list[len(list)-1] == b }
	for _, b := range f.Blocks {
		write := func(r Reg) {
			if m := &all[r]; !isLast(m.writtenIn, b) {
				m.writtenIn = append(m.writtenIn, b)
			}
		}
		for i := range b.Instrs {
			in := &b.Instrs[i]
			if in.Op == Phi {
				for edge, o := range in.Ops[1:] {
					if o.Kind == Register {
						all[o.Reg].readAtEnd = append(all[o.Reg].readAtEnd, b.Preds[edge])
					}
				}
			} else {
				for r := range in.Reads() {
					if m := &all[*r]; !isLast(m.writtenIn, b) {
						m.readFromStart = append(m.readFromStart, b)
					}
				}
			}
			for r := range in.Clobbers.All() {
				write(r)
			}
			for _, o := range in.Ops {
				if o.DefinesReg() {
					write(o.Reg)
				}
			}
		}
	}
	return all
}
