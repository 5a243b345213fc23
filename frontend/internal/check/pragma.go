package check

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// pragmas is the state that #pragma directives leave for later declarations.
type pragmas struct {
	pack         int64 // the most alignment a member gets, or 0
	packs        []savedPack
	visibilities []string
	renames      map[token.Name]string
	weak         []weakPragma
	floatMode    ast.FloatMode
	target       string // what the functions to come ask for, as in the attribute
	targets      []string
}

type savedPack struct {
	label string
	pack  int64
}

type weakPragma struct {
	ast.Ident
	target string
}

// SetPack limits the alignment of members; 0 lifts the limit.
func (c *Checker) SetPack(align int64) { c.pack = align }

// PushPack saves the limit that SetPack set.
func (c *Checker) PushPack(label string) { c.packs = append(c.packs, savedPack{label, c.pack}) }

// PopPack restores the limit last saved, under the label if one is given, and reports whether there was one.
func (c *Checker) PopPack(label string) bool {
	for i, saved := range slices.Backward(c.packs) {
		if label == "" || label == saved.label {
			c.pack, c.packs = saved.pack, c.packs[:i]
			return true
		}
	}
	return false
}

// PushVisibility sets the visibility of the declarations that follow.
func (c *Checker) PushVisibility(pos diag.Pos, name string) {
	c.visibilities = append(c.visibilities, c.visibility(pos, name))
}

// PopVisibility undoes PushVisibility, and reports whether there was one to undo.
func (c *Checker) PopVisibility() bool {
	n := len(c.visibilities)
	c.visibilities = c.visibilities[:max(n-1, 0)]
	return n > 0
}

// AddTarget makes the functions that follow ask for more of their processor.
func (c *Checker) AddTarget(requests string) { c.target += "," + requests }

// ResetTarget undoes every AddTarget.
func (c *Checker) ResetTarget() { c.target = "" }

// PushTarget saves what AddTarget has added.
func (c *Checker) PushTarget() { c.targets = append(c.targets, c.target) }

// PopTarget restores what was last saved, and reports whether there was any.
func (c *Checker) PopTarget() bool {
	n := len(c.targets)
	if n > 0 {
		c.target, c.targets = c.targets[n-1], c.targets[:n-1]
	}
	return n > 0
}

// HasOpenMPSIMD reports whether #pragma omp simd counts.
func (c *Checker) HasOpenMPSIMD() bool { return c.config.OpenMPSIMD }

// PragmaRename gives an external name another symbol.
func (c *Checker) PragmaRename(name token.Name, symbol string) {
	if object := c.linkedObject(name); object != nil {
		object.Edit().AsmName = symbol
		return
	}
	if c.renames == nil {
		c.renames = map[token.Name]string{}
	}
	c.renames[name] = symbol
}

// PragmaWeak makes a name weak and, if target is not empty, an alias of that symbol.
func (c *Checker) PragmaWeak(pos diag.Pos, name token.Name, target string) {
	c.weak = append(c.weak, weakPragma{ast.Ident{Name: name, Pos: pos}, target})
	if object := c.linkedObject(name); object != nil {
		object.Flags |= ast.Weak
	}
}

func (c *Checker) applyWeakPragmas() {
	for _, pragma := range c.weak {
		object := c.linkedObject(pragma.Name)
		if object == nil && pragma.target != "" {
			kind, t := ast.Function, types.FuncOf(c.void, &types.Signature{})
			if target := c.linkedObject(c.table.Intern(pragma.target)); target != nil {
				kind, t = target.Kind, target.Type
			}
			object = c.newLinked(kind, pragma.Ident, t, ast.External)
		}
		if object != nil {
			object.Flags |= ast.Weak
			if pragma.target != "" {
				object.Edit().Target = pragma.target
			}
		}
	}
}
