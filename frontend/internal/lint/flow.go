package lint

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/eval"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// The flow check walks a function once, in source order, to find where control
// can fall off its end and where a variable is read before it is set. It warns
// only of what is sure to happen on some branch; when in doubt, as at a label,
// it assumes that all is well.

// varSet is a set of the variables being followed. Its fixed size bounds the cost of each branch.
type varSet [4]uint64

func (s varSet) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

func (s *varSet) set(i int, member bool) {
	if s[i/64] &^= 1 << (i % 64); member {
		s[i/64] |= 1 << (i % 64)
	}
}

func (s varSet) combine(t varSet, op func(a, b uint64) uint64) varSet {
	for i := range s {
		s[i] = op(s[i], t[i])
	}
	return s
}

func union(a, b uint64) uint64        { return a | b }
func intersection(a, b uint64) uint64 { return a & b }
func difference(a, b uint64) uint64   { return a &^ b }

// flowState is what is known at one point. The zero value is a point that is never reached.
type flowState struct {
	live      bool
	unset     varSet // not set on any path here
	sometimes varSet // not set on some branch, from which control comes here unconditionally
}

func (a flowState) merge(b flowState) flowState {
	if !a.live {
		return b
	} else if !b.live {
		return a
	}
	return flowState{live: true, unset: a.unset.combine(b.unset, intersection)}
}

type flow struct {
	*Linter
	flowState
	slots map[*ast.Object]int // the followed variables

	breaks, continues flowState // merged over the jumps to the innermost targets
	cases             flowState // at the innermost switch
	// seeksFalls says that this walk looks for the cases that control falls into. afterLabel spares the second of two labels.
	seeksFalls, afterLabel bool
}

func (l *Linter) checkFlow(object *ast.Object) {
	block := object.Body.Block
	f := flow{Linter: l, flowState: flowState{live: true}}
	if l.rep.Enabled(object.Pos, "uninitialized") {
		f.chooseVariables(object.Body)
	}
	mustReturn := object.Type.Elem.Kind != types.Void && object.Name != "main"
	if n := len(block.Stmts); n > 0 {
		_, returns := block.Stmts[n-1].(*ast.Return)
		mustReturn = mustReturn && !returns
	}
	if len(f.slots) == 0 && !mustReturn && !object.Is(ast.NoReturn) {
		return
	}
	switch f.stmt(block); {
	case f.live && object.Is(ast.NoReturn):
		l.rep.Warnf(block.End, "invalid-noreturn", "function '%s' declared 'noreturn' should not return", object.Name)
	case f.live && mustReturn:
		l.rep.Warnf(block.End, "return-type", "non-void function '%s' does not return a value in all control paths", object.Name)
	}
}

func (l *Linter) warnFallThrough(object *ast.Object) {
	if l.rep.Enabled(object.Pos, "implicit-fallthrough") {
		f := flow{Linter: l, flowState: flowState{live: true}, seeksFalls: true}
		f.stmt(object.Body.Block)
	}
}

func (f *flow) chooseVariables(body *ast.Body) {
	f.slots = map[*ast.Object]int{}
	for _, object := range body.Locals {
		plain := !object.Is(ast.Parameter|ast.AddressTaken) && object.AsmName == "" && object.Type.Quals&types.Volatile == 0
		if plain && object.Type.IsScalar() && (object.Value == nil || mentions(object.Value, object)) && object.Init == nil && len(f.slots) < 64*len(varSet{}) {
			f.slots[object] = len(f.slots)
		}
	}
}

// mentions reports whether an operand of e names object. Plain "int x = x" is an idiom for silence.
func mentions(e ast.Expr, object *ast.Object) (found bool) {
	if ast.NamedObject(e) != nil {
		return false
	}
	ast.Operands(e, func(operand ast.Expr) {
		found = found || ast.NamedObject(operand) == object || mentions(operand, object)
	})
	return found
}

func (f *flow) stmt(s ast.Stmt) {
	afterLabel := f.afterLabel
	f.afterLabel = false
	switch s := s.(type) {
	case *ast.Block:
		f.afterLabel = afterLabel
		for _, inner := range s.Stmts {
			f.stmt(inner)
		}
		if s.FallsThrough && f.seeksFalls {
			f.flowState = flowState{}
		}
	case *ast.DeclStmt:
		f.declaration(s)
	case *ast.ExprStmt:
		f.expr(s.X)
	case *ast.If:
		f.selection(s.Cond, func() { f.stmt(s.Then) }, func() { f.stmt(s.Else) })
	case *ast.Loop:
		f.loop(s)
	case *ast.Switch:
		f.switchStmt(s)
	case *ast.Case:
		if f.seeksFalls && f.live && !afterLabel {
			f.rep.Warnf(s.Pos, "implicit-fallthrough", "control falls into this case; add 'break', or the attribute 'fallthrough'")
		}
		f.flowState, f.afterLabel = f.merge(f.cases), true
	case *ast.Label:
		f.afterLabel = afterLabel || !f.live
		f.flowState = flowState{live: true}
	case *ast.Break:
		f.breaks, f.flowState = f.breaks.merge(f.flowState), flowState{}
	case *ast.Continue:
		f.continues, f.flowState = f.continues.merge(f.flowState), flowState{}
	case *ast.Goto:
		f.flowState = flowState{}
	case *ast.IndirectGoto:
		f.expr(s.Target)
		f.flowState = flowState{}
	case *ast.Return:
		f.expr(s.Value)
		f.flowState = flowState{}
	case *ast.Asm:
		for _, operand := range s.Inputs {
			f.expr(operand.X)
		}
		for _, operand := range s.Outputs {
			f.assign(operand.X)
		}
	}
}

func (f *flow) declaration(s *ast.DeclStmt) {
	for _, bound := range s.Bounds {
		f.expr(bound.Len)
	}
	if s.Object == nil {
		return
	}
	slot, followed := f.slots[s.Object]
	if followed {
		f.unset.set(slot, true)
	}
	if f.expr(s.Object.Value); followed && s.Object.Value != nil {
		f.unset.set(slot, false)
	}
	if s.Object.Init != nil {
		for _, entry := range s.Object.Init.Entries {
			f.expr(entry.Value)
		}
	}
}

func (f *flow) selection(cond ast.Expr, then, otherwise func()) {
	var ifFalse flowState
	f.flowState, ifFalse = f.branch(cond)
	then()
	first := f.flowState
	f.flowState = ifFalse
	otherwise()
	second := f.flowState
	if f.flowState = first.merge(second); first.live && second.live {
		f.sometimes = first.unset.combine(second.unset, union).combine(first.sometimes, union).combine(second.sometimes, union)
	}
}

// branch returns the states in which cond is true and false.
func (f *flow) branch(cond ast.Expr) (ifTrue, ifFalse flowState) {
	switch e := cond.(type) {
	case nil:
		return f.flowState, flowState{}
	case *ast.Logical:
		ifTrue, ifFalse = f.branch(e.X)
		if f.flowState = ifFalse; e.Op == token.AndAnd {
			f.flowState, ifTrue = ifTrue, flowState{}
		} else {
			ifFalse = flowState{}
		}
		yes, no := f.branch(e.Y)
		return ifTrue.merge(yes), ifFalse.merge(no)
	case *ast.Unary:
		if e.Op == token.Not {
			ifFalse, ifTrue = f.branch(e.X)
			return ifTrue, ifFalse
		}
	}
	f.expr(cond)
	switch known := f.constants.Value(cond); {
	case !eval.HasKnownTruth(known):
		f.sometimes = varSet{}
		return f.flowState, f.flowState
	case eval.IsTrue(known):
		return f.flowState, flowState{}
	}
	return flowState{}, f.flowState
}

// loop goes through the body once. What the loop sets anywhere may have been set
// by an earlier iteration, so only an unconditional read of it is reported.
func (f *flow) loop(s *ast.Loop) {
	breaks, continues := f.breaks, f.continues
	f.breaks, f.continues = flowState{}, flowState{}
	var carried varSet
	if len(f.slots) > 0 {
		f.assignedIn(s, &carried)
	}
	var exit flowState
	if !s.TestLast {
		f.flowState, exit = f.branch(s.Cond)
		exit.unset = exit.unset.combine(carried, difference)
	}
	// After a test, which the first iteration and the later ones share, no one branch is to blame.
	f.sometimes = varSet{}
	if !exit.live {
		f.sometimes = f.unset.combine(carried, intersection)
	}
	f.unset = f.unset.combine(carried, difference)
	f.stmt(s.Body)
	f.flowState = f.merge(f.continues)
	if f.expr(s.Step); s.TestLast || s.IsJumpTarget() {
		_, later := f.branch(s.Cond)
		exit = exit.merge(later)
	}
	f.flowState = exit.merge(f.breaks)
	f.sometimes, f.breaks, f.continues = varSet{}, breaks, continues
}

// assignedIn adds the variables that s assigns to.
func (f *flow) assignedIn(s ast.Stmt, vars *varSet) {
	mark := func(target ast.Expr) {
		if slot, ok := f.slots[ast.NamedObject(target)]; ok {
			vars.set(slot, true)
		}
	}
	var visit func(ast.Expr)
	visit = func(e ast.Expr) {
		switch e := e.(type) {
		case *ast.Assign:
			mark(e.Target)
		case *ast.Update:
			mark(e.Target)
		case *ast.StmtExpr:
			f.assignedIn(e.Block, vars)
		}
		ast.Operands(e, visit)
	}
	if asm, ok := s.(*ast.Asm); ok {
		for _, operand := range asm.Outputs {
			mark(operand.X)
		}
	}
	ast.Parts(s, visit, func(inner ast.Stmt) { f.assignedIn(inner, vars) })
}

func (f *flow) switchStmt(s *ast.Switch) {
	f.expr(s.Value)
	breaks, cases := f.breaks, f.cases
	f.sometimes = varSet{}
	f.breaks, f.cases, f.flowState = flowState{}, f.flowState, flowState{}
	f.stmt(s.Body)
	if f.flowState = f.merge(f.breaks); s.Default == nil && !s.CoversEnum {
		f.flowState = f.merge(f.cases)
	}
	f.breaks, f.cases = breaks, cases
}

func (f *flow) expr(e ast.Expr) {
	switch e := e.(type) {
	case nil:
	case *ast.Load:
		f.read(e.X)
	case *ast.Assign:
		f.expr(e.Value)
		f.assign(e.Target)
	case *ast.Update:
		f.expr(e.Operand)
		f.read(e.Target)
	case *ast.Convert:
		if e.Typ.Kind != types.Void || ast.NamedObject(e.X) == nil { // (void)x only silences a warning
			f.expr(e.X)
		}
	case *ast.Logical:
		ifTrue, ifFalse := f.branch(e)
		f.flowState = ifTrue.merge(ifFalse)
	case *ast.Conditional:
		f.selection(e.Cond, func() { f.expr(e.Then) }, func() { f.expr(e.Else) })
	case *ast.StmtExpr:
		f.stmt(e.Block)
		f.expr(e.Result)
	default:
		if ast.Operands(e, f.expr); ast.NeverReturns(e) {
			f.flowState = flowState{}
		}
	}
}

func (f *flow) read(lvalue ast.Expr) {
	object := ast.NamedObject(lvalue)
	if slot, ok := f.slots[object]; ok && f.live && (f.unset.has(slot) || f.sometimes.has(slot)) {
		name, message := "uninitialized", "variable '%s' is uninitialized when used here"
		if !f.unset.has(slot) {
			name, message = "sometimes-uninitialized", "variable '%s' is used here, but some path leaves it uninitialized"
		}
		f.warn(lvalue, name, message, object.Name).Notef(object.Pos, "initialize the variable '%s' to silence this warning", object.Name)
		delete(f.slots, object) // so that it is reported once
	}
	f.assign(lvalue)
}

func (f *flow) assign(lvalue ast.Expr) {
	if slot, ok := f.slots[ast.NamedObject(lvalue)]; ok {
		f.unset.set(slot, false)
		f.sometimes.set(slot, false)
	} else {
		f.expr(lvalue)
	}
}
