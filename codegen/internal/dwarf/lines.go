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
	last       ir.Loc
	inPrologue bool

	locals []local
}

// local is a variable and the expression for its address, if it still has one.
type local struct {
	variable *ir.Variable
	location []byte
}

// NewFunc starts on f, whose frame is laid out. The number tells it from the
// module's other functions. It returns nil if f is not a source function.
func (u *Unit) NewFunc(f *mir.Func, number int) *Func {
	if scope := f.IR.Loc.Scope; scope == nil || scope.Subprogram == nil {
		return nil
	}
	d := &Func{unit: u, source: f.IR, prefix: ".Ldebug" + strconv.Itoa(number) + "_", locals: make([]local, len(f.IR.DebugRecords))}
	for i, record := range f.IR.DebugRecords {
		d.locals[i].variable = record.Variable
	}
	for _, slot := range f.Frame.Slots {
		for _, i := range slot.Variables {
			location := appendSigned([]byte{opBreg0 + byte(u.target.Register(slot.Base))}, slot.Offset)
			if f.IR.DebugRecords[i].Indirect {
				location = append(location, opDeref)
			}
			d.locals[i].location = location
		}
	}
	return d
}

func (f *Func) label(n int) string { return f.prefix + strconv.Itoa(n) }

func (f *Func) appendLabel(b []byte) []byte {
	return append(strconv.AppendInt(append(b, f.prefix...), int64(len(f.runs)), 10), ":\n"...)
}

// AppendStart appends what goes before the first instruction.
func (f *Func) AppendStart(b []byte) []byte {
	b = f.AppendLoc(b, f.source.Loc)
	f.inPrologue = true
	return b
}

// AppendBlock appends what goes after the label of a block. Instructions with no
// location belong to what follows them there, not to the block laid out before.
func (f *Func) AppendBlock(b []byte, block *mir.Block) []byte {
	if block.ID == 0 || block.Instrs[0].Loc.Scope != nil {
		return b
	}
	for i := range block.Instrs {
		if loc := block.Instrs[i].Loc; loc.Scope != nil {
			return f.AppendLoc(b, loc)
		}
	}
	return b
}

// AppendLoc appends what goes before an instruction that comes from loc.
func (f *Func) AppendLoc(b []byte, loc ir.Loc) []byte {
	if loc.Scope == nil || loc.Line == 0 || loc == f.last {
		return b
	}
	file := f.unit.fileNumbers[loc.Scope.File]
	if file == 0 {
		return b
	}
	if loc.Scope != f.last.Scope {
		b = f.appendLabel(b)
		f.runs = append(f.runs, loc.Scope)
	}
	b = strconv.AppendInt(append(b, "\t.loc\t"...), int64(file), 10)
	b = strconv.AppendUint(append(b, ' '), uint64(loc.Line), 10)
	b = strconv.AppendUint(append(b, ' '), uint64(loc.Col), 10)
	if f.inPrologue {
		b = append(b, " prologue_end"...)
	}
	f.last, f.inPrologue = loc, false
	return append(b, '\n')
}

// AppendEnd appends what goes after the last instruction.
func (f *Func) AppendEnd(b []byte) []byte { return f.appendLabel(b) }
