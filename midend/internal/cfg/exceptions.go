package cfg

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/edit"
)

// dropUnwindEdge turns the invoke that ends b into a call, if no exception can come out of it or if nothing is done about one.
func dropUnwindEdge(b *ir.Block) bool {
	invoke := b.Terminator()
	if invoke.Op != ir.OpInvoke || invoke.MayUnwind() && !onlyResumes(invoke) {
		return false
	}
	invoke.ToCall()
	return true
}

// maxCleanupSteps bounds the instructions that are followed from a landing pad.
const maxCleanupSteps = 64

// onlyResumes reports whether an exception that comes out of invoke leaves the function as it is, with no effect on the way.
func onlyResumes(invoke *ir.Value) bool {
	pad := invoke.LandingPad()
	if pad.NumArgs() > 0 || pad.Type.Kind != ir.StructKind {
		return false // a clause stops the search for a handler, whatever its code does
	}
	trace := exceptionTrace{pad: whole(pad.Type)}
	v := pad.Next()
	for range maxCleanupSteps {
		switch {
		case v.Op == ir.OpResume:
			return slices.Equal(trace[v.Arg(0)], trace[pad])
		case v.Op == ir.OpBr:
			trace.follow(v.Block())
			v = v.Block().Succs()[0].FirstNonPhi()
		case v.Op.IsPure() || v.Op == ir.OpLifetimeEnd: // the frame is about to go anyway
			trace.note(v)
			v = v.Next()
		default:
			return false
		}
	}
	return false
}

// An exceptionTrace says, of the values along one path, which members of the exception they hold.
// The members are numbered from 1, and 0 stands for anything else.
type exceptionTrace map[*ir.Value][]int

func whole(t *ir.Type) (members []int) {
	for i := range t.Fields {
		members = append(members, i+1)
	}
	return members
}

// follow takes the branch that ends b. The phis of its target are assigned all at once.
func (t exceptionTrace) follow(b *ir.Block) {
	var incoming [][]int
	for _, v := range edit.PhiOperands(b, 0) {
		incoming = append(incoming, t[v])
	}
	for phi := range b.Succs()[0].Phis() {
		t[phi], incoming = incoming[0], incoming[1:]
	}
}

func (t exceptionTrace) note(v *ir.Value) {
	if v.Op != ir.OpExtractValue && v.Op != ir.OpInsertValue || len(v.Indices()) > 1 || v.Arg(0).Type.Kind != ir.StructKind {
		return
	}
	index, members := v.Indices()[0], make([]int, len(v.Arg(0).Type.Fields))
	copy(members, t[v.Arg(0)])
	if v.Op == ir.OpExtractValue {
		if !v.Type.IsAggregate() {
			t[v] = members[index : index+1]
		}
		return
	}
	members[index] = 0
	if inserted := v.Arg(1); t[inserted] != nil && !inserted.Type.IsAggregate() {
		members[index] = t[inserted][0]
	}
	t[v] = members
}
