package dwarf

import (
	"cmp"
	"slices"

	"gocc/codegen/internal/machine"
	"gocc/codegen/internal/reuse"
	"gocc/codegen/internal/variables"
	"gocc/ir"
	"gocc/mir"
)

// A local is a variable and where it is: in one place throughout, or as its ranges say.
type local struct {
	variable *ir.Variable
	fixed    *expression
	ranges   []locationRange

	parts   []*part // by offset
	isDirty bool
}

// A locationRange lasts until the next one, or the function's end.
type locationRange struct {
	start    point
	location *expression
}

// A point is the start of the instruction with a number, or a byte further on.
type point struct {
	instr  int32
	within bool
}

func (p point) isAfter(instr int) bool {
	return int(p.instr) > instr || int(p.instr) == instr && p.within
}

// A part is a piece of a local.
type part struct {
	ir.Piece
	variables.State
	owner *local
	// home is the slot that it lives in, if any. It is indirect if that holds only its address.
	home     mir.Ref
	indirect bool
}

// A locator finds the locals of a function, and its call sites.
type locator struct {
	describer
	out        *Func
	byVariable map[*ir.Variable]*local
	tracked    []*part // by the table's number
	// dependents lists, by the ID of a value, the locals that have needed it.
	dependents map[int32][]*local
	dirty      []*local
}

func (f *Func) locate(code *mir.Func) {
	l := &locator{
		describer: describer{unit: f.unit, f: code, table: variables.Of(code), taken: map[string]*expression{}},
		out:       f, byVariable: map[*ir.Variable]*local{},
	}
	l.findParts()
	for _, v := range f.locals {
		slices.SortStableFunc(v.parts, func(a, b *part) int { return cmp.Compare(a.Offset, b.Offset) })
		l.describe(v)
		v.fixed = l.take()
	}
	if l.table != nil {
		l.follow()
	}
	for _, v := range f.locals {
		v.parts = nil // which would keep the function's IR until the end
	}
}

func (l *locator) partFor(piece ir.Piece) *part {
	v := l.byVariable[piece.Variable]
	if v == nil {
		v = &local{variable: piece.Variable}
		l.byVariable[piece.Variable] = v
		l.out.locals = append(l.out.locals, v)
	}
	i := slices.IndexFunc(v.parts, func(p *part) bool { return p.Piece == piece })
	if i < 0 {
		i, v.parts = len(v.parts), append(v.parts, &part{Piece: piece, owner: v})
	}
	return v.parts[i]
}

func (l *locator) findParts() {
	records := l.f.IR.DebugRecords
	for _, record := range records {
		l.partFor(record.Piece())
	}
	for n, slot := range l.f.Frame.Slots {
		for _, i := range slot.Variables {
			p := l.partFor(records[i].Piece())
			p.home, p.indirect, p.AtHome = mir.Ref(-n-1), records[i].Indirect, true
		}
	}
	if l.table == nil {
		return
	}
	for _, piece := range l.table.Pieces {
		p := l.partFor(piece)
		p.AtHome = false // until the table says so
		l.tracked = append(l.tracked, p)
	}
}

// describe writes the present location of v, of as many of its parts as are known.
func (l *locator) describe(v *local) {
	var end int64
	for _, p := range v.parts {
		if p.Offset < end {
			continue
		}
		isKnown := l.attempt(func() bool {
			if p.Offset > end {
				l.unsigned(opPiece, p.Offset-end) // of nothing
			}
			return l.describePart(p)
		})
		switch {
		case !isKnown:
		case p.Size == 0:
			return
		default:
			l.unsigned(opPiece, p.Size)
			end = p.Offset + p.Size
		}
	}
	if t := v.variable.Type; end > 0 && t != nil && end < t.Size {
		l.unsigned(opPiece, t.Size-end)
	}
}

func (l *locator) describePart(p *part) bool {
	if !p.AtHome || p.home == 0 {
		return p.Formula != nil && l.location(p.Formula)
	}
	l.slotAddress(p.home, 0)
	if p.indirect {
		l.op(opDeref)
	}
	return true
}

// follow walks the code in the order of its layout, and notes each change of a location.
func (l *locator) follow() {
	l.hasSpace = slotsInUse(l.f)
	l.dependents = map[int32][]*local{}
	l.places = l.table.FindPlaces(l.f, machine.LiveIn(l.f))
	l.places.Moved = func(id int32) {
		for _, v := range l.dependents[id] {
			l.touch(v)
		}
	}
	cursor, count := l.table.NewCursor(), 0
	var statements []statement
	l.out.instrs = slices.Grow(l.out.instrs, machine.CodeLength(l.f))
	for _, b := range l.f.Blocks {
		// Every value may be elsewhere now, so every piece is looked at again.
		cursor.MoveTo(0, l.apply)
		l.places.Enter(b)
		statements = statementsOf(statements, l.table, b)
		for i, statement := range statements {
			in := &b.Instrs[i]
			if d := l.f.Desc(in); !d.Is(mir.Silent) {
				facts, note := l.present(in, statement)
				l.out.instrs = append(l.out.instrs, facts)
				cursor.MoveTo(note, l.apply)
				l.update(point{instr: int32(count)})
				l.noteCall(b, i, count)
				count++
			}
			l.places.Execute(in)
		}
	}
	l.finishRanges()
}

// present decides what a debugger is told of in, which is among the instructions of statement. It returns the note whose variables it shows.
func (l *locator) present(in *mir.Instr, statement statement) (instrFacts, uint32) {
	isInlined := func(loc ir.Loc) bool { return loc.Scope != nil && loc.Scope.InlinedAt.Scope != nil }
	memory := in.Access()
	mayFault := l.f.Desc(in).Is(mir.Call|mir.Traps|mir.Effect) || memory != nil && (memory.Ref == 0 || memory.Index != mir.NoReg)
	switch {
	case statement.Note == 0:
		return instrFacts{loc: in.Loc, isDisplaced: true}, 0
	case in.Loc == l.f.IR.Loc, in.Loc.Line == statement.Loc.Line && in.Loc.Scope == statement.Loc.Scope:
		return instrFacts{loc: in.Loc}, statement.Note
	case !mayFault:
		return instrFacts{loc: statement.Loc}, statement.Note // no backtrace will ask for its own line
	case isInlined(in.Loc) || isInlined(statement.Loc):
		// A debugger stops wherever it enters inlined code, so it must not be shown the variables of another line.
		return instrFacts{loc: in.Loc, isDisplaced: true}, 0
	}
	return instrFacts{loc: in.Loc, isDisplaced: true}, statement.Note
}

// noteCall deals with instruction i of b if that is a call. A debugger looks at a caller's variables within it.
func (l *locator) noteCall(b *mir.Block, i, number int) {
	in := &b.Instrs[i]
	isCall, isTailCall := l.f.Desc(in).Is(mir.Call), l.unit.target.IsTailCall(in)
	if (isCall || isTailCall) && l.unit.describesCalls() {
		l.out.calls = append(l.out.calls, l.callSite(b, i, number, isTailCall))
		l.out.instrs[number].isCallSite = true
	}
	if isCall {
		l.places.Clobber(in)
		l.update(point{int32(number), true})
	}
}

// A statement is the place of an instruction that is where the source has it.
type statement struct {
	Note uint32
	Loc  ir.Loc
}

// statementsOf returns, for each instruction of b, the one whose variables it shows: itself if it is where the source has
// it, or else the next such, for which it may be a reload. At the end of the block it is the last such, if there is one.
// It reuses the room of an old list.
func statementsOf(old []statement, table *variables.Table, b *mir.Block) []statement {
	statements := reuse.Zeroed(old, len(b.Instrs))
	open := 0
	for i, in := range b.Instrs {
		for ; table.IsStatement(in.Note) && open <= i; open++ {
			statements[open] = statement{in.Note, in.Loc}
		}
	}
	for ; open > 0 && open < len(statements); open++ {
		statements[open] = statements[open-1]
	}
	return statements
}

func slotsInUse(f *mir.Func) []bool {
	used := make([]bool, 1+len(f.Frame.Slots))
	for _, b := range f.Blocks {
		for i := range b.Instrs {
			for _, o := range b.Instrs[i].Ops {
				if o.Ref.IsSlot() {
					used[-o.Ref] = true
				}
			}
		}
	}
	return used
}

func (l *locator) apply(change variables.Change) {
	p := l.tracked[change.Piece]
	p.State = change.State
	l.touch(p.owner)
	if change.IsRepeated {
		return
	}
	l.table.Needs(p.Formula, func(v *ir.Value) {
		if !slices.Contains(l.dependents[v.ID], p.owner) {
			l.dependents[v.ID] = append(l.dependents[v.ID], p.owner)
		}
	})
}

func (l *locator) touch(v *local) {
	if !v.isDirty {
		v.isDirty = true
		l.dirty = append(l.dirty, v)
	}
}

// update starts a range at a point for each local whose location has changed.
func (l *locator) update(at point) {
	for _, v := range l.dirty {
		v.isDirty = false
		l.describe(v)
		previous := v.fixed
		if len(v.ranges) > 0 {
			previous = v.ranges[len(v.ranges)-1].location
		}
		if l.equal(previous) {
			l.reset()
			continue
		}
		if v.ranges == nil && at.isAfter(0) {
			v.ranges = append(v.ranges, locationRange{location: v.fixed})
		}
		v.ranges = append(v.ranges, locationRange{at, l.take()})
	}
	l.dirty = l.dirty[:0]
}

// finishRanges asks for the labels that the ranges need.
func (l *locator) finishRanges() {
	for _, v := range l.out.locals {
		for _, r := range v.ranges {
			l.out.instrs[r.start.instr].hasLabel = true
		}
	}
}
