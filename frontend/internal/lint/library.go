package lint

import (
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
)

// This file holds the warnings about calls of the C library.

// asWritten returns an operand without the conversions that were not.
func asWritten(e ast.Expr) ast.Expr {
	for {
		conversion, ok := e.(*ast.Convert)
		if !ok || conversion.Explicit {
			return e
		}
		e = conversion.X
	}
}

func isZero(e ast.Expr) bool {
	known, ok := asWritten(e).(*ast.IntConst)
	return ok && known.Value.IsZero()
}

// pointee returns the lvalue that e is plainly the address of, or nil.
func pointee(e ast.Expr) ast.Expr {
	if address, ok := asWritten(e).(*ast.AddrOf); ok {
		return address.X
	}
	return nil
}

func (l *Linter) checkLibraryCall(name string, args []ast.Expr) {
	if l.reach != reachable || len(args) == 0 {
		return
	}
	last := args[len(args)-1]
	switch name {
	case "free":
		if object := ast.RootObject(pointee(last)); object != nil {
			l.warn(last, "free-nonheap-object", "attempt to free '%s', which is not on the heap", object.Name)
		}
	case "abs", "labs", "llabs", "fabs", "fabsf":
		l.warnAbsolute(name, last)
	case "memset":
		if len(args) == 3 && isZero(last) && !last.Info().Pos.InMacro() && last.Info().First == last.Info().Last && !isZero(args[1]) {
			l.warn(last, "memset-transposed-args", "the size given to 'memset' is 0; are the last two arguments transposed?")
		}
		l.warnOverflow(name, args[0], last)
	case "memcpy", "memmove", "strncpy":
		l.warnOverflow(name, args[0], last)
	case "snprintf", "vsnprintf":
		l.warnOverflow(name, args[0], args[min(1, len(args)-1)])
	case "strcpy", "stpcpy", "strcat":
		l.warnNull(name, args...)
		if text, ok := pointee(last).(*ast.StringLit); ok {
			before, _, _ := strings.Cut(text.Data, "\x00")
			l.warnTooSmall(name, args[0], uint64(len(before))+1)
		}
	case "strlen", "strcmp", "strstr", "strdup", "atoi", "atol":
		l.warnNull(name, args...)
	}
}

func (l *Linter) warnNull(name string, args ...ast.Expr) {
	for _, arg := range args {
		if isZero(arg) {
			l.warn(arg, "nonnull", "null passed to '%s', which needs an object", name)
		}
	}
}

func (l *Linter) warnOverflow(name string, destination, size ast.Expr) {
	if known, ok := size.(*ast.IntConst); ok {
		l.warnTooSmall(name, destination, known.Value.Uint64())
	}
}

// warnTooSmall looks only at whole variables: a write may mean to run from one member into the next.
func (l *Linter) warnTooSmall(name string, destination ast.Expr, written uint64) {
	ref, ok := pointee(destination).(*ast.Ref)
	if !ok || !ref.Typ.IsComplete() || ref.Typ.HasVariableSize() || ref.Typ.IsRecord() && ref.Typ.Record.Flexible || ref.Typ.Kind == types.Func {
		return
	}
	if size := ref.Typ.Size(); written > uint64(size) && size > 0 {
		l.warn(destination, "fortify-source", "'%s' is given %d bytes to write, but '%s' has only %d", name, written, ref.Object.Name, size)
	}
}

func (l *Linter) warnAbsolute(name string, arg ast.Expr) {
	given, taken := asWritten(arg).Type(), arg.Type()
	switch {
	case !given.IsReal() || arg.Info().Pos.InMacro():
	case given.IsFloat() != taken.IsFloat():
		l.warn(arg, "absolute-value", "'%s' takes %s, but its argument has type %s", name, taken.Quoted(), given.Quoted())
	case given.IsInteger() && !given.IsSigned() && given.Size() >= taken.Size():
		l.warn(arg, "absolute-value", "the absolute value of unsigned type %s is the value itself", given.Quoted())
	case given.Size() > taken.Size():
		l.warn(arg, "absolute-value", "'%s' takes %s, and may truncate an argument of type %s", name, taken.Quoted(), given.Quoted())
	}
}
