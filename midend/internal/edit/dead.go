package edit

import "gocc/ir"

// Erase deletes the instruction v, and the instructions that only it kept alive.
func Erase(v *ir.Value) {
	var room [16]*ir.Value
	work := v.AppendArgs(room[:0])
	v.Erase()
	eraseDead(work)
}

// EraseIfDead is like [Erase] for a value that may still be needed. It reports whether v was dead.
func EraseIfDead(v *ir.Value) bool {
	dead := v.IsDead()
	if dead {
		Erase(v)
	}
	return dead
}

func eraseDead(work []*ir.Value) {
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if v.IsDead() {
			work = v.AppendArgs(work)
			v.Erase()
		}
	}
}

// Replace makes with stand for the instruction v, and deletes what is then dead.
// An instruction without a name inherits v's.
func Replace(v, with *ir.Value) {
	if with.IsInstr() && with.Name == "" {
		with.Name = v.Name
	}
	v.ReplaceUses(with)
	Erase(v)
}

// SetArg replaces operand i of v, and deletes what is then dead.
func SetArg(v *ir.Value, i int, arg *ir.Value) {
	old := v.Arg(i)
	v.SetArg(i, arg)
	EraseIfDead(old)
}

// EraseMerged is like [Erase] for a write that has become part of a larger one, at loc.
func EraseMerged(write *ir.Value, loc ir.Loc) {
	if write.Loc.Line != loc.Line {
		write.NoteOmitted(write)
	}
	Erase(write)
}
