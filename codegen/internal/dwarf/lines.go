package dwarf

import (
	"strconv"

	"gocc/ir"
	"gocc/mir"
)

// A Func follows one function as it is printed. Several may be at work at once.
type Func struct {
	unit   *Unit
	source *ir.Func
	prefix string // of its labels

	runs       []*ir.Scope // run i of instructions in one scope goes from label i to label i+1
	labelled   []int       // by label: how many instructions precede it
	last       ir.Loc
	inPrologue bool
	// inStatement says that the line table's last row is a place to stop.
	inStatement bool

	locals []*local
	calls  []callSite
	// instrs has an item for each instruction that is not silent, in optimized code. printed counts those so far.
	instrs  []instrFacts
	printed int
}

type instrFacts struct {
	loc ir.Loc
	// isDisplaced says that the variables are not as its line has them, so a debugger should not stop there.
	isDisplaced          bool
	hasLabel, isCallSite bool
}

// NewFunc starts on f, which is finished. The number tells it from the
// module's other functions. It returns nil if f is not a source function.
func (u *Unit) NewFunc(f *mir.Func, number int) *Func {
	if scope := f.IR.Loc.Scope; scope == nil || scope.Subprogram == nil {
		return nil
	}
	d := &Func{unit: u, source: f.IR, prefix: ".LD" + strconv.Itoa(number) + "_"}
	d.locate(f)
	return d
}

func (f *Func) label(n int) string { return f.prefix + strconv.Itoa(n) }

func (f *Func) pointLabel(p point) string {
	if p.within {
		return f.prefix + "v" + strconv.Itoa(p.instr) + "+1"
	}
	return f.prefix + "v" + strconv.Itoa(p.instr)
}

func (f *Func) returnLabel(instr int) string { return f.prefix + "r" + strconv.Itoa(instr) }

func (f *Func) appendLabel(b []byte) []byte {
	f.labelled = append(f.labelled, f.printed)
	return append(strconv.AppendInt(append(b, f.prefix...), int64(len(f.runs)), 10), ":\n"...)
}

// AppendStart appends what goes before the first instruction.
func (f *Func) AppendStart(b []byte) []byte {
	b = f.appendLoc(b, f.source.Loc, true)
	f.inPrologue = true
	return b
}

// AppendBlock appends what goes after the label of a block. Instructions with no
// location belong to what follows them there, not to the block laid out before.
func (f *Func) AppendBlock(b []byte, block *mir.Block) []byte {
	if f.instrs != nil || block.ID == 0 || block.Instrs[0].Loc.Scope != nil {
		return b
	}
	for i := range block.Instrs {
		if loc := block.Instrs[i].Loc; loc.Scope != nil {
			return f.appendLoc(b, loc, true)
		}
	}
	return b
}

// AppendBefore appends what goes before an instruction that is not silent, and comes from loc.
func (f *Func) AppendBefore(b []byte, loc ir.Loc) []byte {
	if f.instrs == nil {
		return f.appendLoc(b, loc, true)
	}
	facts := f.instrs[f.printed]
	if facts.hasLabel {
		b = appendAll(b, f.pointLabel(point{instr: f.printed}), ":\n")
	}
	return f.appendLoc(b, facts.loc, !facts.isDisplaced)
}

// AppendAfter appends what goes after that instruction.
func (f *Func) AppendAfter(b []byte) []byte {
	if f.instrs != nil && f.instrs[f.printed].isCallSite {
		b = appendAll(b, f.returnLabel(f.printed), ":\n")
	}
	f.printed++
	return b
}

func (f *Func) appendLoc(b []byte, loc ir.Loc, isStatement bool) []byte {
	if loc.Scope == nil || f.unit.fileNumbers[loc.Scope.File] == 0 {
		return b
	}
	if loc.Scope != f.last.Scope {
		b = f.appendLabel(b)
		f.runs = append(f.runs, loc.Scope)
	}
	// Line 0 is that of code which stands for several lines.
	isStatement = isStatement && loc.Line != 0
	if loc == f.last && (f.inStatement || !isStatement) {
		return b
	}
	b = strconv.AppendInt(append(b, "\t.loc\t"...), int64(f.unit.fileNumbers[loc.Scope.File]), 10)
	b = strconv.AppendUint(append(b, ' '), uint64(loc.Line), 10)
	b = strconv.AppendUint(append(b, ' '), uint64(loc.Col), 10)
	if f.inPrologue && isStatement {
		b = append(b, " prologue_end"...)
		f.inPrologue = false
	}
	// The assembler keeps the flag from one row to the next, even into another function.
	if !isStatement {
		b = append(b, " is_stmt 0"...)
	} else if !f.inStatement {
		b = append(b, " is_stmt 1"...)
	}
	f.last, f.inStatement = loc, isStatement
	return append(b, '\n')
}

// AppendEnd appends what goes after the last instruction.
func (f *Func) AppendEnd(b []byte) []byte { return f.appendLabel(b) }
