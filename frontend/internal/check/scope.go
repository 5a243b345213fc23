package check

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
)

// scopes is the symbol table: a stack of bindings, and for each name the index
// of its innermost one, so that a lookup costs the same at any depth.
type scopes struct {
	bindings  []binding
	innermost token.ByName[[2]int32] // 0 for ordinary identifiers and 1 for tags; one-based
	open      []scope
}

type binding struct {
	ast.Binding
	hidden int32 // the binding that this one hides
}

// scope records what to restore when a scope closes.
type scope struct {
	bindings, labels, types int
	guard                   *ast.Guard
}

func namespace(b ast.Binding) int {
	if b.Tag != nil {
		return 1
	}
	return 0
}

// OpenScope starts a block scope.
func (c *Checker) OpenScope() {
	s := scope{bindings: len(c.bindings)}
	if c.fn != nil {
		s.labels, s.types, s.guard = len(c.fn.localLabels), len(c.fn.types), c.fn.guard
	}
	c.open = append(c.open, s)
}

// CloseScope ends the innermost scope.
func (c *Checker) CloseScope() {
	s := c.open[len(c.open)-1]
	for i := len(c.bindings) - 1; i >= s.bindings; i-- {
		b := &c.bindings[i]
		c.innermost[b.Name][namespace(b.Binding)] = b.hidden
	}
	c.bindings, c.open = c.bindings[:s.bindings], c.open[:len(c.open)-1]
	if c.fn != nil {
		c.fn.localLabels, c.fn.guard = c.fn.localLabels[:s.labels], s.guard
	}
}

// noteLocalType records that a tag or typedef has been declared, if that was in a block.
func (c *Checker) noteLocalType(t *types.Type) {
	if c.fn != nil && c.inParams == 0 {
		c.fn.types = append(c.fn.types, t)
	}
}

// TakeLocalTypes returns the tags and typedefs of the innermost scope, which is that of a block about to end.
func (c *Checker) TakeLocalTypes() []*types.Type {
	if c.fn == nil {
		return nil
	}
	start := c.open[len(c.open)-1].types
	declared := slices.Clone(c.fn.types[start:])
	c.fn.types = c.fn.types[:start]
	return declared
}

func (s *scopes) atFileScope() bool { return len(s.open) == 1 }

func (s *scopes) innermostBindings() []binding { return s.bindings[s.open[len(s.open)-1].bindings:] }

func (s *scopes) bind(b ast.Binding) {
	if b.Name == token.NoName {
		return
	}
	slot := &s.innermost.Ref(b.Name)[namespace(b)]
	s.bindings = append(s.bindings, binding{b, *slot})
	*slot = int32(len(s.bindings))
}

// find returns the visible binding of a name, and whether the innermost scope made it.
func (s *scopes) find(name token.Name, namespace int) (b ast.Binding, local bool) {
	i := int(s.innermost.Get(name)[namespace]) - 1
	if i < 0 {
		return ast.Binding{}, false
	}
	return s.bindings[i].Binding, i >= s.open[len(s.open)-1].bindings
}

func (s *scopes) lookup(name token.Name) (object *ast.Object, local bool) {
	b, local := s.find(name, 0)
	return b.Object, local
}

func (s *scopes) lookupTag(name token.Name) (t *types.Type, local bool) {
	b, local := s.find(name, 1)
	return b.Tag, local
}

// IsDeclared reports whether an ordinary identifier is in scope.
func (c *Checker) IsDeclared(name token.Name) bool {
	object, _ := c.lookup(name)
	return object != nil
}

// IsTypedef reports whether an identifier is a typedef name here.
func (c *Checker) IsTypedef(name token.Name) bool {
	object, _ := c.lookup(name)
	return object != nil && object.Kind == ast.Typedef
}
