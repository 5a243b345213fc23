package check

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/attribute"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// label is a named label of the current function, which may not be defined yet.
type label struct {
	ast.Label
	name                       token.Name
	firstUse                   diag.Pos
	defined, used, maybeUnused bool
}

// jump is a goto, to be checked once all labels are known.
type jump struct {
	pos    diag.Pos
	guard  *ast.Guard
	target *ast.Label // nil if it is computed
	bare   bool       // it cannot run cleanups on its way
}

// guard starts a scope that no jump may enter.
func (c *Checker) guard(pos diag.Pos, reason string, unwind bool) *ast.Guard {
	g := &ast.Guard{Outer: c.fn.guard, Depth: 1, Pos: pos, Reason: reason, Unwind: unwind}
	if g.Outer != nil {
		g.Depth += g.Outer.Depth
	}
	c.fn.guard = g
	return g
}

func (c *Checker) newLabel(name ast.Ident) *label {
	body := c.fn.body
	l := &label{name: name.Name, firstUse: name.Pos}
	l.Label = ast.Label{StmtNode: ast.StmtNode{HasLabel: true}, Name: c.spell(name.Name), Index: len(body.Labels), Func: c.fn.object}
	body.Labels, c.fn.allLabels = append(body.Labels, &l.Label), append(c.fn.allLabels, l)
	return l
}

func (c *Checker) findLabel(name ast.Ident) *label {
	for _, l := range slices.Backward(c.fn.localLabels) {
		if l.name == name.Name {
			return l
		}
	}
	if c.fn.labels == nil {
		c.fn.labels = map[token.Name]*label{}
	}
	if c.fn.labels[name.Name] == nil {
		c.fn.labels[name.Name] = c.newLabel(name)
	}
	return c.fn.labels[name.Name]
}

func (c *Checker) useLabel(name ast.Ident) *ast.Label {
	l := c.findLabel(name)
	l.used = true
	return &l.Label
}

// DeclareLabel gives a label block scope, as GNU C's __label__ does.
func (c *Checker) DeclareLabel(name ast.Ident) {
	c.fn.localLabels = append(c.fn.localLabels, c.newLabel(name))
}

// Label defines a label.
func (c *Checker) Label(name ast.Ident, attrs []ast.Attribute) ast.Stmt {
	l := c.findLabel(name)
	if l.defined {
		c.rep.Errorf(name.Pos, "redefinition of label '%s'", l.Name).Notef(l.Pos, "previous definition is here")
		return nil
	}
	l.defined, l.Pos, l.Guard = true, name.Pos, c.fn.guard
	l.maybeUnused = hasAttribute(c.applicable(attribute.Label, nil, attrs), "unused")
	return &l.Label
}

// Goto checks a goto statement.
func (c *Checker) Goto(pos diag.Pos, name ast.Ident) ast.Stmt {
	s := &ast.Goto{StmtNode: ast.StmtNode{Pos: pos}, Label: c.useLabel(name)}
	c.fn.jumps = append(c.fn.jumps, jump{pos: pos, guard: c.fn.guard, target: s.Label})
	return s
}

// IndirectGoto checks GNU C's goto *target.
func (c *Checker) IndirectGoto(pos diag.Pos, target ast.Expr) ast.Stmt {
	c.fn.jumps = append(c.fn.jumps, jump{pos: pos, guard: c.fn.guard, bare: true})
	target = c.assignable(target, c.void.Qualified(types.Const).Pointer(), passing)
	return &ast.IndirectGoto{StmtNode: ast.StmtNode{Pos: pos}, Target: target}
}

// LabelAddress checks GNU C's &&name.
func (c *Checker) LabelAddress(pos diag.Pos, name ast.Ident) ast.Expr {
	if c.fn == nil {
		c.rep.Errorf(pos, "use of address-of-label extension outside of a function body")
		return c.Bad(pos)
	}
	c.Extension(pos, "gnu-label-as-value", "taking the address of a label")
	l := c.useLabel(name)
	l.AddressTaken = true
	return &ast.LabelAddr{Node: ast.Node{Typ: c.void.Pointer(), Pos: pos, First: pos, Last: name.Pos}, Label: l}
}

// checkJumps checks the labels and gotos of the function that has just ended.
func (c *Checker) checkJumps() {
	var computed []*ast.Label // the possible targets of a computed goto, one for each guard
	for _, l := range c.fn.allLabels {
		switch {
		case l.used && !l.defined && l.name != token.NoName:
			c.rep.Errorf(l.firstUse, "use of undeclared label '%s'", l.Name)
		case l.defined && !l.used && !l.maybeUnused:
			c.rep.Warnf(l.Pos, "unused-label", "unused label '%s'", l.Name)
		case l.AddressTaken && (len(computed) == 0 || computed[len(computed)-1].Guard != l.Guard):
			computed = append(computed, &l.Label)
		}
	}
	for _, j := range c.fn.jumps {
		if j.target != nil {
			c.checkJump(j, j.target)
			continue
		}
		for _, target := range computed {
			if j.guard.Within(target.Guard) { // the program has to know better than to go to the others
				c.checkJump(j, target)
			}
		}
	}
}

// checkJump enforces C17 6.8.6.1p1.
func (c *Checker) checkJump(j jump, target *ast.Label) {
	if !j.guard.Within(target.Guard) {
		c.rep.Errorf(j.pos, "cannot jump from this statement to label '%s'", target.Name).
			Notef(target.Guard.Pos, "jump bypasses %s", target.Guard.Reason)
		return
	}
	for g := j.guard; j.bare && g != target.Guard; g = g.Outer {
		if g.Unwind {
			c.rep.Errorf(j.pos, "cannot jump from this statement to label '%s'", target.Name).
				Notef(g.Pos, "jump would leave the scope of this variable without its cleanup")
			return
		}
	}
}
