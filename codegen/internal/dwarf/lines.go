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
	file       int // the number of the last one's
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

// A label is a place in a function's code. Lists have so many that it is spelled only as it is written.
type label struct {
	f *Func
	// series is empty for the start of a run, "v" for that of an instruction, and "r" for where a call returns.
	series string
	point
}

func (f *Func) label(n int) label { return label{f, "", point{instr: int32(n)}} }

func (f *Func) pointLabel(p point) label { return label{f, "v", p} }

func (f *Func) returnLabel(instr int) label { return label{f, "r", point{instr: int32(instr)}} }

func (l label) appendTo(b []byte) []byte {
	b = strconv.AppendInt(appendAll(b, l.f.prefix, l.series), int64(l.instr), 10)
	if l.within {
		b = append(b, "+1"...)
	}
	return b
}

func (l label) String() string {
	var room [32]byte
	return string(l.appendTo(room[:0]))
}

// define appends the line that puts the label there.
func (l label) define(b []byte) []byte { return append(l.appendTo(b), ":\n"...) }

func (f *Func) appendLabel(b []byte) []byte {
	f.labelled = append(f.labelled, f.printed)
	return f.label(len(f.runs)).define(b)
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
	if len(f.instrs) > 0 || block.ID == 0 || block.Instrs[0].Loc.Scope != nil {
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
	if len(f.instrs) == 0 {
		return f.appendLoc(b, loc, true)
	}
	facts := f.instrs[f.printed]
	if facts.hasLabel {
		b = f.pointLabel(point{instr: int32(f.printed)}).define(b)
	}
	return f.appendLoc(b, facts.loc, !facts.isDisplaced)
}

// AppendAfter appends what goes after that instruction.
func (f *Func) AppendAfter(b []byte) []byte {
	if len(f.instrs) > 0 && f.instrs[f.printed].isCallSite {
		b = f.returnLabel(f.printed).define(b)
	}
	f.printed++
	return b
}

func (f *Func) appendLoc(b []byte, loc ir.Loc, isStatement bool) []byte {
	if loc.Scope == nil {
		return b
	}
	if loc.Scope != f.last.Scope {
		file := f.unit.fileNumbers[loc.Scope.File]
		if file == 0 {
			return b
		}
		f.file = file
		b = f.appendLabel(b)
		f.runs = append(f.runs, loc.Scope)
	}
	// Line 0 is that of code which stands for several lines.
	isStatement = isStatement && loc.Line != 0
	if loc == f.last && (f.inStatement || !isStatement) {
		return b
	}
	b = strconv.AppendInt(append(b, "\t.loc\t"...), int64(f.file), 10)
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
