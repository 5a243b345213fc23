package check

import (
	"iter"
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir/diag"
)

// AttributeSyntax tells the parser how to read the arguments of an attribute.
type AttributeSyntax uint8

// The syntaxes.
const (
	Skipped     AttributeSyntax = iota // the attribute has no effect, so they are not read
	Expressions                        // they are expressions
	WordFirst                          // the first is a bare identifier
)

// attribute describes one GNU attribute.
type attribute struct {
	syntax   AttributeSyntax
	flag     ast.Flags // what it sets on an object
	function bool      // it applies only to functions
	refused  bool      // it changes what a program means in a way that is not implemented
}

func flagAttribute(flag ast.Flags) attribute { return attribute{syntax: Expressions, flag: flag} }

func functionAttribute(flag ast.Flags) attribute {
	return attribute{syntax: Expressions, flag: flag, function: true}
}

var attributes = map[string]attribute{
	"always_inline":      functionAttribute(ast.AlwaysInline),
	"cold":               functionAttribute(ast.Cold),
	"const":              functionAttribute(ast.Const),
	"constructor":        functionAttribute(ast.Keep),
	"destructor":         functionAttribute(ast.Keep),
	"error":              functionAttribute(ast.ErrorIfCalled),
	"gnu_inline":         functionAttribute(ast.GNUInline),
	"hot":                functionAttribute(ast.Hot),
	"ifunc":              functionAttribute(ast.IFunc),
	"malloc":             functionAttribute(ast.Malloc),
	"no_stack_protector": functionAttribute(ast.NoStackProtector),
	"noinline":           functionAttribute(ast.NoInline),
	"noipa":              functionAttribute(ast.NoInline),
	"noreturn":           functionAttribute(ast.NoReturn),
	"optnone":            functionAttribute(ast.OptNone),
	"pure":               functionAttribute(ast.Pure),
	"returns_twice":      functionAttribute(ast.ReturnsTwice),
	"target":             functionAttribute(0),
	"warn_unused_result": functionAttribute(ast.NoDiscard),
	"warning":            functionAttribute(ast.WarnIfCalled),

	"common":             flagAttribute(ast.Common),
	"deprecated":         flagAttribute(ast.Deprecated),
	"externally_visible": flagAttribute(ast.Keep),
	"nocommon":           flagAttribute(ast.NoCommon),
	"retain":             flagAttribute(ast.Keep),
	"unavailable":        flagAttribute(ast.Unavailable),
	"unused":             flagAttribute(ast.MaybeUnused),
	"used":               flagAttribute(ast.Keep),
	"weak":               flagAttribute(ast.Weak),
	"weakref":            flagAttribute(ast.WeakRef),

	"alias": {syntax: Expressions}, "aligned": {syntax: Expressions}, "may_alias": {syntax: Expressions},
	"packed": {syntax: Expressions}, "section": {syntax: Expressions}, "tls_model": {syntax: Expressions},
	"transparent_union": {syntax: Expressions}, "vector_size": {syntax: Expressions},
	"visibility": {syntax: Expressions},
	"cleanup":    {syntax: WordFirst}, "format": {syntax: WordFirst}, "mode": {syntax: WordFirst},

	// Hints and promises that it is always safe to forget.
	"access": {}, "alloc_align": {}, "alloc_size": {}, "artificial": {}, "assume": {}, "assume_aligned": {},
	"cdecl": {}, "counted_by": {}, "designated_init": {}, "enum_extensibility": {},
	"fallthrough": {}, "fastcall": {}, "flag_enum": {}, "format_arg": {}, "gcc_struct": {}, "leaf": {},
	"no_icf": {}, "no_instrument_function": {}, "no_profile_instrument_function": {}, "no_sanitize": {},
	"no_sanitize_address": {}, "no_sanitize_memory": {}, "no_sanitize_thread": {}, "no_sanitize_undefined": {},
	"no_split_stack": {}, "noclone": {}, "nodebug": {}, "noescape": {}, "nonnull": {}, "nonstring": {},
	"noplt": {}, "nothrow": {}, "regparm": {}, "returns_nonnull": {}, "sentinel": {}, "stdcall": {},
	"sysv_abi": {}, "uninitialized": {}, "analyzer_noreturn": {}, "annotate": {}, "minsize": {},
	"flatten": {}, "no_thread_safety_analysis": {}, "nomerge": {},

	"address_space": {refused: true}, "copy": {refused: true}, "ext_vector_type": {refused: true},
	"force_align_arg_pointer": {refused: true}, "interrupt": {refused: true}, "ms_abi": {refused: true},
	"ms_struct": {refused: true}, "musttail": {refused: true}, "naked": {refused: true},
	"no_caller_saved_registers": {refused: true}, "overloadable": {refused: true},
	"preserve_all": {refused: true}, "preserve_most": {refused: true}, "preserve_none": {refused: true},
	"regcall": {refused: true}, "scalar_storage_order": {refused: true}, "symver": {refused: true},
	"vectorcall": {refused: true}, "zero_call_used_regs": {refused: true},
	"cpu_dispatch": {refused: true}, "cpu_specific": {refused: true}, "enable_if": {refused: true},
	"hardbool": {refused: true}, "intel_ocl_bicc": {refused: true}, "internal_linkage": {refused: true},
	"matrix_type": {refused: true}, "no_builtin": {refused: true}, "pass_dynamic_object_size": {refused: true},
	"pass_object_size": {refused: true}, "patchable_function_entry": {refused: true}, "selectany": {refused: true},
	"swiftasynccall": {refused: true}, "swiftcall": {refused: true}, "weak_import": {refused: true},
}

// standardAttributes gives, for each attribute of C23 6.7.13, the GNU attribute that does its work.
var standardAttributes = map[string]string{
	"deprecated": "deprecated", "fallthrough": "fallthrough", "maybe_unused": "unused",
	"nodiscard": "warn_unused_result", "noreturn": "noreturn", "_Noreturn": "noreturn",
	"reproducible": "leaf", "unsequenced": "leaf",
}

func bare(name string) string {
	if len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return name[2 : len(name)-2]
	}
	return name
}

// gnuName returns the GNU name of a scoped attribute, or "" if the scope has no such attribute.
func gnuName(scope, name string) string {
	switch bare(scope) {
	case "":
		return standardAttributes[bare(name)]
	case "gnu", "clang", "_Clang":
		return bare(name)
	}
	return ""
}

// HasAttribute answers __has_attribute.
func HasAttribute(name string) bool {
	a, known := attributes[bare(name)]
	return known && !a.refused
}

// AttributeMatters reports whether name is that of an attribute which cannot be forgotten.
func AttributeMatters(name string) bool {
	a := attributes[bare(name)]
	return a.refused || a.syntax != Skipped
}

// HasCAttribute answers __has_c_attribute.
func HasCAttribute(scope, name string) int {
	switch {
	case !HasAttribute(gnuName(scope, name)):
		return 0
	case scope == "":
		return 202311
	}
	return 1
}

// Attribute looks an attribute up, and returns its plain GNU name and its syntax.
func (c *Checker) Attribute(pos diag.Pos, scope, written string) (string, AttributeSyntax) {
	name := gnuName(scope, written)
	a, known := attributes[name]
	if !known {
		c.rep.Warnf(pos, "unknown-attributes", "unknown attribute '%s' ignored", written)
	} else if a.refused {
		c.rep.Errorf(pos, "attribute '%s' is not supported", name)
	}
	return name, a.syntax
}

// StatementAttributes checks the attributes before a statement.
func (c *Checker) StatementAttributes(attrs []ast.Attribute) {
	for _, attr := range attrs {
		if attr.Name != "unused" {
			c.misplaced(attr, "a statement")
		}
	}
}

func (c *Checker) misplaced(attr ast.Attribute, target string) {
	c.rep.Warnf(attr.Pos, "ignored-attributes", "'%s' attribute does not apply to %s", attr.Name, target)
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

// applyAttributes records on object the attributes that are not about its type.
func (c *Checker) applyAttributes(object *ast.Object, lists ...[]ast.Attribute) {
	for attr := range each(lists) {
		a := attributes[attr.Name]
		if a.function && object.Kind != ast.Function {
			if object.Type.Kind != types.Invalid && functionIn(object.Type) == nil {
				c.misplaced(attr, "anything but a function")
			}
			continue
		}
		object.Flags |= a.flag
		if object.Kind == ast.Variable || object.Kind == ast.Function || a.flag == ast.Deprecated {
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
		object.Align = max(object.Align, c.alignedArgument(attr))
	case "alias", "ifunc":
		object.Target = c.stringArgument(attr)
	case "weakref":
		if len(attr.Args) > 0 {
			object.Target = c.stringArgument(attr)
		}
	case "section":
		if object.Section = c.stringArgument(attr); object.Is(ast.Automatic) {
			c.rep.Errorf(attr.Pos, "'section' attribute does not apply to an automatic variable")
		}
	case "visibility":
		object.Visibility = c.visibility(attr.Pos, c.stringArgument(attr))
	case "tls_model":
		switch object.TLSModel = c.stringArgument(attr); object.TLSModel {
		case "global-dynamic", "local-dynamic", "initial-exec", "local-exec":
		default:
			c.rep.Errorf(attr.Pos, "unknown TLS model '%s'", object.TLSModel)
		}
	case "deprecated", "unavailable", "error", "warning":
		if len(attr.Args) > 0 {
			object.Message = c.Text(attr.Args[0])
		}
	case "constructor":
		object.Constructor = c.priority(attr)
	case "destructor":
		object.Destructor = c.priority(attr)
	case "cleanup":
		c.applyCleanup(object, attr)
	case "target":
		c.applyTarget(object, attr)
	case "format":
		c.applyFormat(object, attr)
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

func (c *Checker) applyCleanup(object *ast.Object, attr ast.Attribute) {
	if !object.Is(ast.Automatic) || object.Is(ast.Parameter) {
		c.misplaced(attr, "anything but a local variable")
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
	object.Cleanup = cleanup
	object.Flags |= ast.AddressTaken | ast.MaybeUnused
}

func (c *Checker) applyFormat(object *ast.Object, attr ast.Attribute) {
	if len(attr.Args) != 2 {
		c.rep.Errorf(attr.Pos, "'format' attribute takes 3 arguments")
		return
	}
	index, ok := c.smallConstant(attr.Args[0], "format index")
	first, _ := c.smallConstant(attr.Args[1], "format index")
	style := strings.TrimPrefix(bare(c.spell(attr.Word.Name)), "gnu_")
	if t := functionIn(object.Type); !ok || t == nil || !t.Sig.Prototype {
		return
	} else if index < 1 || index > int64(len(t.Sig.Params)) || t.Sig.Params[index-1].Kind != types.Pointer {
		c.reject(attr.Args[0], "format argument is not a string parameter")
	} else if style == "printf" || style == "scanf" {
		object.Format = &ast.Format{Scanf: style == "scanf", String: int(index) - 1, First: int(first) - 1}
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
