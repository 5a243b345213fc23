package ir

// A Cloner copies blocks within a function, or from another one. It only reads
// the source function, so several goroutines may clone the same callee.
type Cloner struct {
	// InlinedAt, if set, marks the copies as inlined at that call.
	InlinedAt Loc

	values    map[*Value]*Value // in place of table, when few of the source's values are copied
	table     []*Value
	blocks    map[*Block]*Block
	scopes    map[*Scope]*Scope
	variables map[*Variable]*Variable
}

// NewCloner returns a cloner for copying a few blocks.
func NewCloner() *Cloner {
	return &Cloner{values: map[*Value]*Value{}, blocks: map[*Block]*Block{}}
}

// NewFuncCloner returns a cloner for copying most of source.
func NewFuncCloner(source *Func) *Cloner {
	return &Cloner{table: make([]*Value, source.numValues), blocks: map[*Block]*Block{}}
}

// Map makes the copies use to wherever the originals use from. If from is an
// instruction, it is not copied.
func (c *Cloner) Map(from, to *Value) {
	if c.values != nil {
		c.values[from] = to
	} else {
		c.table[from.ID] = to
	}
}

func (c *Cloner) mapped(v *Value) *Value {
	switch {
	case v.ID < 0:
		return nil
	case c.values != nil:
		return c.values[v]
	}
	return c.table[v.ID]
}

// Value returns what stands for v in the copies, which is v itself if it was neither copied nor mapped.
func (c *Cloner) Value(v *Value) *Value {
	if copied := c.mapped(v); copied != nil {
		return copied
	}
	return v
}

// Block returns the copy of b, or b itself if it has none.
func (c *Cloner) Block(b *Block) *Block {
	if copied := c.blocks[b]; copied != nil {
		return copied
	}
	return b
}

// Clone copies blocks and lays the copies out after pos, in pos's function. Edges
// among the blocks join the copies. An edge that leaves them is copied to the same
// target, with its phi operands. An edge that enters them is not copied.
//
// An instruction whose operands have become constants is folded instead of copied.
func (c *Cloner) Clone(blocks []*Block, pos *Block) {
	for _, b := range blocks {
		pos = pos.Func.NewBlockAfter(b.Name, pos)
		c.blocks[b] = pos
	}
	for _, b := range blocks {
		for _, succ := range b.succs {
			c.blocks[b].addSucc(c.Block(succ))
		}
	}
	var copied [][2]*Value
	var bindings [][2]*Binding
	for _, b := range blocks {
		for v := b.first; v != nil; v = v.next {
			for binding := range v.Bindings() {
				AtEnd(c.blocks[b]).Bind(Piece{c.variable(binding.Variable), binding.Offset, binding.Size}, nil)
				bindings = append(bindings, [2]*Binding{binding, c.blocks[b].trailing.last})
			}
			if c.mapped(v) != nil {
				continue
			}
			clone := c.cloneInstr(v, c.blocks[b])
			c.Map(v, clone)
			if !clone.IsConst() && v.Op != OpPhi {
				copied = append(copied, [2]*Value{v, clone})
			}
		}
	}
	for _, pair := range copied {
		for i := range pair[0].NumArgs() {
			pair[1].SetArg(i, c.Value(pair[0].Arg(i)))
		}
	}
	for _, b := range blocks {
		c.clonePhiOperands(b)
	}
	for _, pair := range bindings {
		c.cloneFormula(pair[0], pair[1])
	}
	if len(blocks) > 0 && blocks[0].Func == pos.Func && pos.Func.hasBindings {
		c.unbindOutside(blocks)
	}
}

func (c *Cloner) cloneFormula(from, to *Binding) {
	if to.block.Func.hasLostTrack() {
		return
	}
	withinFunction := from.block.Func == to.block.Func
	to.Formula = from.Formula.Map(func(v *Value) *Value {
		if withinFunction {
			return c.Value(v)
		}
		return c.mapped(v)
	})
	for _, term := range to.Formula {
		to.watch(term.Value)
	}
}

// unbindOutside drops the mentions of the originals in other blocks, where a copy may now have run last.
func (c *Cloner) unbindOutside(blocks []*Block) {
	for _, b := range blocks {
		for v := b.first; v != nil; v = v.next {
			v.Rebind(func(at *Block) *Value {
				if c.blocks[at] == nil {
					return nil
				}
				return v
			})
		}
	}
}

// CloneRecords gives to the records of the variables that live in the memory of from, once its blocks have been copied.
func (c *Cloner) CloneRecords(from, to *Func) {
	for _, record := range from.DebugRecords {
		if !record.Address.IsErased() {
			record.Variable, record.Address = c.variable(record.Variable), c.Value(record.Address)
			to.DebugRecords = append(to.DebugRecords, record)
		}
	}
}

// variable returns the one that the copies have for v. Each inlined call has its own.
func (c *Cloner) variable(v *Variable) *Variable {
	if c.InlinedAt.Scope == nil {
		return v
	}
	if c.variables == nil {
		c.variables = map[*Variable]*Variable{}
	}
	if c.variables[v] == nil {
		c.variables[v] = new(*v)
		c.variables[v].Loc = c.Loc(v.Loc)
	}
	return c.variables[v]
}

// cloneInstr appends a copy of v, without operands, to block; or returns the constant that it would compute.
func (c *Cloner) cloneInstr(v *Value, block *Block) *Value {
	var clone *Value
	if v.Op == OpPhi {
		clone = block.newPhi(v.Type, nil)
	} else {
		if folded := c.fold(v); folded != nil {
			return folded
		}
		clone = block.Func.newValue(v.Op, v.Type, v.NumArgs())
		block.link(clone, nil)
	}
	if v.Op == OpLandingPad {
		block.Func.Personality = v.block.Func.Personality // which gives its clauses their meaning
	}
	if v.IsDisplaced() {
		clone.displace()
	}
	clone.copyOperation(v)
	if notes := v.Metadata(); notes != nil {
		clone.setNotes(notes)
	}
	clone.Name, clone.Loc = v.Name, c.Loc(v.Loc)
	return clone
}

func (c *Cloner) fold(v *Value) *Value {
	var room [3]*Value
	if v.NumArgs() > len(room) {
		return nil
	}
	for i := range v.NumArgs() {
		room[i] = c.Value(v.Arg(i))
		if !room[i].IsConst() {
			return nil
		}
	}
	return v.FoldWith(room[:v.NumArgs()]...)
}

// clonePhiOperands fills in the phi operands for the edges that leave the copy of b.
func (c *Cloner) clonePhiOperands(b *Block) {
	from := c.blocks[b]
	for i, succ := range b.succs {
		for phi := succ.first; phi != nil && phi.Op == OpPhi; phi = phi.next {
			target := phi
			if from.succs[i] != succ {
				target = c.Value(phi)
			}
			if target.Op == OpPhi && target.block == from.succs[i] {
				target.SetArg(from.SuccSlot(i), c.Value(phi.Arg(b.SuccSlot(i))))
			}
		}
	}
}

// Loc returns the location that the copy of something at loc has.
func (c *Cloner) Loc(loc Loc) Loc {
	switch {
	case c.InlinedAt.Scope == nil:
		return loc
	case loc.Scope == nil:
		return c.InlinedAt
	}
	loc.Scope = c.scope(loc.Scope)
	return loc
}

func (c *Cloner) scope(s *Scope) *Scope {
	if s == nil {
		return nil
	}
	inlined := c.scopes[s]
	if inlined == nil {
		inlined = new(*s)
		inlined.Parent, inlined.InlinedAt = c.scope(s.Parent), c.Loc(s.InlinedAt)
		if c.scopes == nil {
			c.scopes = map[*Scope]*Scope{}
		}
		c.scopes[s] = inlined
	}
	return inlined
}
