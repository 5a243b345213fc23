package check

import (
	"iter"
	"slices"
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/attribute"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// Attribute looks an attribute up, and returns its plain GNU name and its row.
func (c *Checker) Attribute(pos diag.Pos, scope, written string) (string, attribute.Row) {
	name := attribute.GNUName(scope, written)
	row := attribute.Lookup(name)
	if c.isIdle(row) {
		row.State = attribute.Inert
	}
	switch row.State {
	case attribute.Unknown:
		c.rep.Warnf(pos, "unknown-attributes", "unknown attribute '%s' ignored", written)
	case attribute.Refused:
		c.rep.Errorf(pos, "attribute '%s' is not supported", name)
	}
	return name, row
}

// StatementAttributes checks the attributes before a statement, and reports whether they make a return a tail call.
func (c *Checker) StatementAttributes(attrs []ast.Attribute, isReturn bool) (mustTail bool) {
	for _, attr := range c.applicable(attribute.Statement, nil, attrs) {
		if attr.Name == "musttail" && !isReturn {
			c.rep.Errorf(attr.Pos, "'musttail' attribute applies only to a return statement")
		}
	}
	return isReturn && hasAttribute(attrs, "musttail")
}

func (c *Checker) misplaced(attr ast.Attribute, target string) {
	c.rep.Warnf(attr.Pos, "ignored-attributes", "'%s' attribute does not apply to %s", attr.Name, target)
}

// applicable returns the attributes that can be written on a subject, of type t if it has one, and reports the others.
func (c *Checker) applicable(subject attribute.Subjects, t *types.Type, lists ...[]ast.Attribute) (fitting []ast.Attribute) {
	for attr := range each(lists) {
		if c.checkSubject(attr, attribute.Lookup(attr.Name), subject, t) {
			fitting = append(fitting, attr)
		}
	}
	return fitting
}

// checkSubject reports whether an attribute can be written on a subject, and warns if it cannot.
func (c *Checker) checkSubject(attr ast.Attribute, row attribute.Row, subject attribute.Subjects, t *types.Type) bool {
	switch {
	case row.On&subject != 0, row.On&attribute.Callable != 0 && t != nil && functionIn(innermostPointer(t)) != nil:
		return true
	case t == nil || t.Kind != types.Invalid:
		c.misplaced(attr, subject.String())
	}
	return false
}

func subjectOf(object *ast.Object) attribute.Subjects {
	switch {
	case object.Kind == ast.Function:
		return attribute.Function
	case object.Kind == ast.Typedef:
		return attribute.Typedef
	case object.Kind == ast.Enumerator:
		return attribute.Enumerator
	case object.Is(ast.Automatic):
		return attribute.Automatic
	}
	return attribute.Static
}

func each(lists [][]ast.Attribute) iter.Seq[ast.Attribute] {
	return func(yield func(ast.Attribute) bool) {
		for _, list := range lists {
			for _, attr := range list {
				if !yield(attr) {
					return
				}
			}
		}
	}
}

func hasAttribute(attrs []ast.Attribute, name string) bool {
	return slices.ContainsFunc(attrs, func(a ast.Attribute) bool { return a.Name == name })
}

// applyAttributes records on object the attributes that are not about its type.
func (c *Checker) applyAttributes(object *ast.Object, lists ...[]ast.Attribute) {
	if c.target != "" && object.Kind == ast.Function && object.Body == nil {
		c.applyTarget(object, object.Pos, object.Requests)
	}
	for attr := range each(lists) {
		row := attribute.Lookup(attr.Name)
		if !c.checkSubject(attr, row, subjectOf(object), object.Type) {
			continue
		}
		object.Flags |= row.Sets
		if object.Kind == ast.Variable || object.Kind == ast.Function || attr.Name == "deprecated" {
			c.applyArguments(object, attr)
		}
	}
	if object.Is(ast.Weak) && object.Linkage != ast.External && !object.Is(ast.WeakRef) {
		c.rep.Errorf(object.Pos, "weak declaration of '%s' must have external linkage", object.Name)
	}
	if object.Is(ast.WeakRef) && object.Target == "" {
		c.rep.Errorf(object.Pos, "weakref declaration of '%s' must name its target", object.Name)
	}
}

func (c *Checker) applyArguments(object *ast.Object, attr ast.Attribute) {
	switch attr.Name {
	case "aligned":
		object.AlignTo(c.alignedArgument(attr))
	case "alias", "ifunc":
		object.Edit().Target = c.stringArgument(attr)
	case "weakref":
		if len(attr.Args) > 0 {
			object.Edit().Target = c.stringArgument(attr)
		}
	case "section":
		object.Edit().Section = c.stringArgument(attr)
		if object.Is(ast.Automatic) {
			c.rep.Errorf(attr.Pos, "'section' attribute does not apply to an automatic variable")
		}
	case "annotate":
		c.applyAnnotation(object, attr)
	case "zero_call_used_regs":
		object.Edit().ZeroRegisters = c.stringArgument(attr)
		if !isZeroingChoice(object.ZeroRegisters) {
			c.rep.Errorf(attr.Pos, "'zero_call_used_regs' attribute cannot be '%s'", object.ZeroRegisters)
		}
	case "symver":
		c.applyVersion(object, attr)
	case "no_builtin":
		for _, arg := range attr.Args {
			object.Edit().NoBuiltins = append(object.NoBuiltins, c.Text(arg))
		}
		if len(attr.Args) == 0 {
			object.Flags |= ast.NoBuiltins
		}
	case "visibility":
		object.Edit().Visibility = c.visibility(attr.Pos, c.stringArgument(attr))
	case "tls_model":
		switch object.Edit().TLSModel = c.stringArgument(attr); object.TLSModel {
		case "global-dynamic", "local-dynamic", "initial-exec", "local-exec":
		default:
			c.rep.Errorf(attr.Pos, "unknown TLS model '%s'", object.TLSModel)
		}
	case "deprecated", "unavailable", "error", "warning":
		if len(attr.Args) > 0 {
			object.Edit().Message = c.Text(attr.Args[0])
		}
	case "constructor":
		object.Edit().Constructor = c.priority(attr)
	case "destructor":
		object.Edit().Destructor = c.priority(attr)
	case "cleanup":
		c.applyCleanup(object, attr)
	case "target":
		c.applyTarget(object, attr.Pos, c.requestsOf(attr))
	case "target_clones":
		c.applyClones(object, attr)
	case "format":
		c.applyFormat(object, attr)
	default:
		c.applySanitizerAttribute(object, attr)
	}
}

func (c *Checker) stringArgument(attr ast.Attribute) string {
	if len(attr.Args) != 1 {
		c.rep.Errorf(attr.Pos, "'%s' attribute takes one string", attr.Name)
		return ""
	}
	return c.Text(attr.Args[0])
}

// biggestAlignment is what a bare aligned attribute asks for: enough for any scalar.
const biggestAlignment = 16

func (c *Checker) alignedArgument(attr ast.Attribute) int64 {
	if len(attr.Args) == 0 {
		return biggestAlignment
	}
	return c.alignment(attr.Args[0])
}

func (c *Checker) visibility(pos diag.Pos, name string) string {
	switch name {
	case "internal":
		return "hidden"
	case "default", "hidden", "protected":
	default:
		c.rep.Errorf(pos, "unknown visibility '%s'", name)
	}
	return name
}

func (c *Checker) priority(attr ast.Attribute) uint16 {
	const last = 65535
	if len(attr.Args) == 0 {
		return last
	}
	n, ok := c.smallConstant(attr.Args[0], "priority")
	if ok && (n < 0 || n > last) {
		c.reject(attr.Args[0], "priority must be between 0 and %d", last)
	}
	return uint16(max(n, 1))
}

// isZeroingChoice reports whether choice says which registers a function is to clear.
func isZeroingChoice(choice string) bool {
	scope := strings.TrimSuffix(strings.TrimSuffix(choice, "-arg"), "-gpr")
	return choice == "skip" || scope == "used" || scope == "all"
}

func (c *Checker) applyAnnotation(object *ast.Object, attr ast.Attribute) {
	if len(attr.Args) == 0 {
		c.rep.Errorf(attr.Pos, "'annotate' attribute takes a string")
		return
	}
	if text := c.Text(attr.Args[0]); !slices.Contains(object.Annotations, text) {
		object.Edit().Annotations = append(object.Annotations, text)
	}
}

func (c *Checker) applyVersion(object *ast.Object, attr ast.Attribute) {
	switch version := c.stringArgument(attr); {
	case !strings.Contains(version, "@") || strings.ContainsAny(version, " \t\n,;\""):
		c.rep.Errorf(attr.Pos, "'symver' attribute takes a name, '@' and a version")
	case !slices.Contains(object.Versions, version):
		object.Edit().Versions = append(object.Versions, version)
	}
}

func (c *Checker) applyCleanup(object *ast.Object, attr ast.Attribute) {
	if object.Is(ast.Parameter) {
		c.misplaced(attr, "a parameter")
		return
	}
	cleanup, _ := c.lookup(attr.Word.Name)
	if cleanup == nil || cleanup.Kind != ast.Function {
		c.rep.Errorf(attr.Pos, "'cleanup' argument '%s' is not a function", c.spell(attr.Word.Name))
		return
	}
	if sig := cleanup.Type.Sig; sig.Prototype && (len(sig.Params) != 1 || sig.Params[0].Kind != types.Pointer) {
		c.rep.Errorf(attr.Word.Pos, "'cleanup' function '%s' must take one pointer", cleanup.Name)
		return
	}
	c.use(cleanup, attr.Word.Pos)
	object.Edit().Cleanup = cleanup
	object.Flags |= ast.AddressTaken | ast.MaybeUnused
}

func (c *Checker) applyFormat(object *ast.Object, attr ast.Attribute) {
	if len(attr.Args) != 2 {
		c.rep.Errorf(attr.Pos, "'format' attribute takes 3 arguments")
		return
	}
	index, ok := c.smallConstant(attr.Args[0], "format index")
	first, _ := c.smallConstant(attr.Args[1], "format index")
	style := strings.TrimPrefix(attribute.Bare(c.spell(attr.Word.Name)), "gnu_")
	if t := functionIn(object.Type); !ok || t == nil || !t.Sig.Prototype {
		return
	} else if index < 1 || index > int64(len(t.Sig.Params)) || t.Sig.Params[index-1].Kind != types.Pointer {
		c.reject(attr.Args[0], "format argument is not a string parameter")
	} else if style == "printf" || style == "scanf" {
		object.Edit().Format = &ast.Format{Scanf: style == "scanf", String: int(index) - 1, First: int(first) - 1}
	}
}

// functionIn returns the function type that t is or points to, or nil.
func functionIn(t *types.Type) *types.Type {
	if t.Kind == types.Pointer {
		t = t.Elem
	}
	if t.Kind != types.Func {
		return nil
	}
	return t
}
