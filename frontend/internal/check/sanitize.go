package check

import (
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/attribute"
	"gocc/frontend/internal/sanitizer"
)

// applySanitizerAttribute records one of the attributes that only sanitizers look at.
func (c *Checker) applySanitizerAttribute(object *ast.Object, attr ast.Attribute) {
	switch attr.Name {
	case "no_sanitize":
		for _, arg := range attr.Args {
			// gcc takes a list in one string. A name that is unknown turns off what is never on.
			object.Edit().NoSanitize |= sanitizer.Named(strings.Split(c.Text(arg), ",")...)
		}
	case "no_sanitize_address", "no_address_safety_analysis":
		object.Edit().NoSanitize |= sanitizer.Address
	case "disable_sanitizer_instrumentation":
		object.Edit().NoSanitize |= sanitizer.All
	case "no_sanitize_coverage":
		object.Edit().NoSanitize |= sanitizer.Coverage
	case "no_sanitize_thread":
		object.Edit().NoSanitize |= sanitizer.Thread
	case "no_sanitize_undefined":
		object.Edit().NoSanitize |= sanitizer.Undefined
	case "returns_nonnull":
		object.Edit().ReturnsNonNull = attr.Pos
	case "nonnull":
		if len(attr.Args) == 0 {
			object.Edit().NonNull = append(object.NonNull, ast.NonNull{Argument: ast.EveryArgument, Pos: attr.Pos})
		}
		for _, arg := range attr.Args {
			if number, ok := c.smallConstant(arg, "argument number"); ok && number > 0 {
				object.Edit().NonNull = append(object.NonNull, ast.NonNull{Argument: int(number), Pos: attr.Pos})
			}
		}
	}
}

// isIdle reports whether a row is for the sanitizers, and none is on.
func (c *Checker) isIdle(row attribute.Row) bool { return row.ForSanitizers && !c.config.Sanitizes }

// AttributeMatters reports whether name is that of an attribute which cannot be forgotten.
func (c *Checker) AttributeMatters(name string) bool {
	return attribute.Matters(name) && !c.isIdle(attribute.Lookup(attribute.Bare(name)))
}
