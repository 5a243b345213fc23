package lint

import (
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
)

// formatChecker holds a printf or scanf format to its arguments (C17 7.21.6.1, 7.21.6.2).
type formatChecker struct {
	*Linter
	scanf  bool
	format ast.Expr
	text   string     // what is left of the format
	args   []ast.Expr // those not yet converted
}

func (l *Linter) checkFormat(format *ast.Format, args []ast.Expr) {
	if format.First < 0 || format.First > len(args) || format.String >= len(args) {
		return
	}
	f := formatChecker{Linter: l, scanf: format.Scanf, format: args[format.String], args: args[format.First:]}
	text, known := l.constants.String(f.format)
	if !known {
		if object := ast.NamedObject(f.format); len(f.args) == 0 && !f.scanf && object != nil && object.Type.Quals&types.Const == 0 {
			l.warn(f.format, "format-security", "format string is not a string literal (potentially insecure)")
		}
		return
	}
	if strings.Contains(text, "$") || !l.rep.Enabled(f.format.Info().Pos, "format") { // positional arguments come in any order
		return
	}
	for _, f.text, known = strings.Cut(text, "%"); known; _, f.text, known = strings.Cut(f.text, "%") {
		if !f.conversion() {
			return
		}
	}
	if len(f.args) > 0 {
		l.warn(f.args[0], "format-extra-args", "data argument not used by format string")
	}
}

func (f *formatChecker) accept(prefix string) (ok bool) {
	f.text, ok = strings.CutPrefix(f.text, prefix)
	return ok
}

// conversion checks the specification after a percent sign, and reports whether it makes sense to go on.
func (f *formatChecker) conversion() bool {
	start := f.text
	suppressed := f.scanf && f.accept("*")
	f.text = strings.TrimLeft(f.text, "-+ #0'I")
	if !f.count() || f.accept(".") && !f.count() {
		return false
	}
	allocates := f.scanf && f.accept("m")
	rest := strings.TrimLeft(f.text, "hlLqjzZt")
	length := f.text[:len(f.text)-len(rest)]
	if rest == "" {
		f.warn(f.format, "format", "incomplete format specifier")
		return false
	}
	letter := rest[0]
	if f.text = rest[1:]; letter == '[' && f.scanf {
		f.accept("^")
		f.accept("]")
		_, f.text, _ = strings.Cut(f.text, "]")
		letter = 's'
	}
	if letter == '%' || letter == 'm' && !f.scanf {
		return true
	}
	spec := "%" + start[:len(start)-len(f.text)]
	want := f.expectedType(length, letter)
	switch {
	case want == nil:
		f.warn(f.format, "format", "invalid conversion specifier '%s'", spec)
		return false
	case allocates:
		want = want.Pointer()
	}
	return suppressed || f.consume(spec, want)
}

// count reads a width or precision.
func (f *formatChecker) count() bool {
	if !f.scanf && f.accept("*") {
		return f.consume("*", f.types.Basic(types.Int))
	}
	f.text = strings.TrimLeft(f.text, "0123456789")
	return true
}

// integerLengths are the signed types that the length modifiers stand for.
var integerLengths = map[string]types.Kind{
	"hh": types.SChar, "h": types.Short, "": types.Int, "l": types.Long, "ll": types.LongLong, "q": types.LongLong,
	"L": types.LongLong, "j": types.Long, "z": types.Long, "Z": types.Long, "t": types.Long,
}

// expectedType returns the type of the argument of a conversion, or nil if it is invalid.
func (f *formatChecker) expectedType(length string, letter byte) (t *types.Type) {
	kind, valid := integerLengths[length]
	switch {
	case !valid:
		return nil
	case letter == 'n':
		return f.types.Basic(kind).Pointer()
	case letter == 'S' || letter == 's' && length == "l" || f.scanf && letter == 'c' && length == "l":
		return f.types.Basic(types.Int).Pointer()
	case letter == 's' || f.scanf && letter == 'c':
		return f.types.Basic(types.Char).Pointer()
	case letter == 'c' || letter == 'C':
		t = f.types.Basic(types.Int)
	case letter == 'p':
		t = f.types.Basic(types.Void).Pointer()
	case letter == 'd' || letter == 'i':
		t = f.types.Basic(kind)
	case strings.IndexByte("ouxXbB", letter) >= 0:
		t = f.types.Basic(kind + 1)
	case strings.IndexByte("aAeEfFgG", letter) < 0:
		return nil
	case length == "L":
		t = f.types.Basic(types.LongDouble)
	case length == "" && f.scanf:
		t = f.types.Basic(types.Float)
	default:
		t = f.types.Basic(types.Double)
	}
	if f.scanf {
		return t.Pointer()
	}
	return f.types.Promoted(t)
}

func (f *formatChecker) consume(spec string, want *types.Type) bool {
	if len(f.args) == 0 {
		f.warn(f.format, "format", "more '%%' conversions than data arguments")
		return false
	}
	arg := f.args[0]
	if f.args = f.args[1:]; !formatAccepts(want, arg.Type()) {
		written := arg
		if promoted, ok := arg.(*ast.Convert); ok && !promoted.Explicit {
			written = promoted.X
		}
		f.warn(arg, "format", "format '%s' expects type %s but the argument has type %s", spec, want.Quoted(), written.Type().Quoted())
	}
	return true
}

// formatAccepts lets signedness differ, and any pointer stand for void *.
func formatAccepts(want, have *types.Type) bool {
	switch {
	case want.Kind == types.Pointer && want.Elem.Kind == types.Void:
		return have.IsPointerLike()
	case want.Kind == types.Pointer:
		return have.Kind == types.Pointer && (have.Elem.Kind == types.Void || formatAccepts(want.Elem, have.Elem))
	}
	return want.Kind == have.Kind || types.DifferInSignAlone(want, have)
}
