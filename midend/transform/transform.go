// Package transform holds the larger edits that a pass would otherwise write for itself: repairing SSA
// form, computing what scalar evolution describes, and deleting dead code. gocc's own passes use the same ones.
package transform

import (
	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
)

// An SSAUpdater finds the definition of one variable that reaches each place, and adds phis where several do.
// Where none does, the variable is poison. The control-flow graph must not change while it is in use.
type SSAUpdater struct{ updater *edit.Updater }

// NewSSAUpdater returns an updater for a variable of type t, whose phis get the given name.
func NewSSAUpdater(t *ir.Type, name string) *SSAUpdater {
	return &SSAUpdater{edit.NewUpdater(t, name)}
}

// Define says that the variable is v at the end of b. All definitions come before any other call.
func (u *SSAUpdater) Define(b *ir.Block, v *ir.Value) { u.updater.Define(b, v) }

// AtStart returns the variable's value on entry to b.
func (u *SSAUpdater) AtStart(b *ir.Block) *ir.Value { return u.updater.AtStart(b) }

// Rewrite points a use at the definition that reaches it. Unless its user is a
// phi, the use must come before any definition in its own block.
func (u *SSAUpdater) Rewrite(use *ir.Use) { u.updater.Rewrite(use) }

// Expand computes a sum, such as an evolution's start or step, as a value of type t, an integer type or ptr.
// The sum's terms must be available where b inserts; those of a loop's evolutions and counts are so in its preheader.
func Expand(b *ir.Builder, s analysis.Sum, t *ir.Type) *ir.Value { return edit.Expand(b, s, t) }

// ExpandAt computes the value of type t that an evolution has in iteration i, an i64.
func ExpandAt(b *ir.Builder, e analysis.Evolution, i *ir.Value, t *ir.Type) *ir.Value {
	return edit.ExpandAt(b, e, i, t)
}

// ExpandCount computes a loop's count as an i64.
func ExpandCount(b *ir.Builder, c analysis.Count) *ir.Value { return edit.ExpandCount(b, c) }

// EraseIfDead deletes v if it is an instruction with no use and no effect, and then
// the instructions that only it kept alive. It reports whether v was dead.
func EraseIfDead(v *ir.Value) bool { return edit.EraseIfDead(v) }
