package check

import (
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir/libc"
)

// typeWords are the basic types of a signature.
var typeWords = map[string]types.Kind{
	"void": types.Void, "bool": types.Bool, "uchar": types.UChar, "ushort": types.UShort,
	"int": types.Int, "uint": types.UInt, "long": types.Long, "ulong": types.ULong, "size": types.ULong,
	"llong": types.LongLong, "ullong": types.ULongLong,
	"half": types.Float16, "float": types.Float, "double": types.Double, "ldouble": types.LongDouble, "quad": types.Float128,
}

// typeWord returns the type that a word of a signature stands for, or nil if any type will do.
func (c *Checker) typeWord(word string) *types.Type {
	switch word {
	case "any":
		return nil
	case "ptr", "stream":
		return c.void.Pointer()
	case "cptr":
		return c.void.Qualified(types.Const).Pointer()
	case "cvptr":
		return c.void.Qualified(types.Const | types.Volatile).Pointer()
	case "str":
		return c.char.Pointer()
	case "cstr":
		return c.char.Qualified(types.Const).Pointer()
	case "valist":
		return c.types.VaList.Elem.Pointer()
	}
	if part, ok := strings.CutPrefix(word, "complex-"); ok {
		return c.types.ComplexOf(c.typeWord(part))
	}
	if target, ok := strings.CutSuffix(word, "*"); ok {
		return c.typeWord(target).Pointer()
	}
	return c.types.Basic(typeWords[word])
}

// signature reads a result word and parameter words, as in "int(cstr ...)".
func (c *Checker) signature(text string) (result *types.Type, sig *types.Signature) {
	first, params, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	sig = &types.Signature{Prototype: true}
	for word := range strings.FieldsSeq(params) {
		if sig.Variadic = word == "..."; !sig.Variadic {
			sig.Params = append(sig.Params, c.typeWord(word))
		}
	}
	return c.typeWord(first), sig
}

// libraryType returns the type of a library function, or nil.
func (c *Checker) libraryType(name string) *types.Type {
	if f := libc.Lookup(name); f != nil {
		return types.FuncOf(c.signature(f.Prototype))
	}
	return nil
}

// libraryBuiltin returns the function that __builtin_NAME stands for, or nil.
func (c *Checker) libraryBuiltin(name ast.Ident) *ast.Object {
	plain, ok := strings.CutPrefix(c.spell(name.Name), "__builtin_")
	if !ok || libc.Lookup(plain) == nil {
		return nil
	}
	object := c.linkedObject(name.Name)
	if object == nil {
		object = c.newLinked(ast.Function, name, c.libraryType(plain), ast.External)
		object.Flags |= ast.Implicit
		c.recognizeLibraryFunction(object)
	}
	return object
}

// canWait reports whether recognizing a function would change neither its type nor its symbol. All else that
// is learned matters only once it is used or declared again, as few of the functions in a header are.
func canWait(object *ast.Object) bool {
	return object.Type.Sig.Prototype && !strings.HasPrefix(object.Name, "__builtin_")
}

// examine does the recognizing that object's first declaration has left for later, if any.
func (c *Checker) examine(object *ast.Object) {
	if object.Is(ast.Unexamined) {
		object.Flags &^= ast.Unexamined
		c.recognizeLibraryFunction(object)
	}
}

// recognizeLibraryFunction adds what is known of a function that is declared for the first time.
func (c *Checker) recognizeLibraryFunction(object *ast.Object) {
	name, prefixed := strings.CutPrefix(object.Name, "__builtin_")
	switch name {
	case "setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "vfork", "getcontext", "savectx":
		object.Flags |= ast.ReturnsTwice
	}
	known := libc.Lookup(name)
	if known == nil || c.config.IsOrdinary(name) && !prefixed {
		return
	}
	t := types.FuncOf(c.signature(known.Prototype))
	if !resembles(object.Type, t) {
		return
	}
	if !object.Type.Sig.Prototype && name != "abort" && name != "exit" { // old programs call those two loosely
		object.Type = types.FuncOf(object.Type.Elem, t.Sig)
	}
	if object.Flags |= ast.Library; prefixed {
		object.Edit().AsmName = name
	}
	switch name {
	case "abort", "exit", "_Exit", "_exit":
		object.Flags |= ast.NoReturn
	}
	if t.Sig.Variadic {
		n := len(t.Sig.Params)
		object.Edit().Format = &ast.Format{Scanf: strings.HasSuffix(name, "scanf"), String: n - 1, First: n}
	}
}

// isRenamed reports whether a library function's name stands for some other symbol, which may do anything.
func isRenamed(object *ast.Object) bool {
	return object.Symbol() != object.Name && !strings.HasPrefix(object.Name, "__builtin_")
}

// noteRenaming records a library function whose own symbol the optimizer must leave alone.
func (c *Checker) noteRenaming(object *ast.Object) {
	// <stdio.h> always renames scanf and its kin, of which no call is ever made up.
	if object.Kind == ast.Function && isRenamed(object) && !strings.HasSuffix(object.Name, "scanf") && libc.Lookup(object.Name) != nil {
		c.unit.Renamed = append(c.unit.Renamed, object.Name)
	}
}

// resembles reports whether a declaration passes and returns what the library function does.
func resembles(declared, library *types.Type) bool {
	if !declared.Elem.HasKindOf(library.Elem) || declared.Sig.Convention != library.Sig.Convention {
		return false
	}
	if !declared.Sig.Prototype {
		return !library.Sig.Variadic && types.Compatible(declared, types.FuncOf(declared.Elem, library.Sig))
	}
	same := len(declared.Sig.Params) == len(library.Sig.Params) && declared.Sig.Variadic == library.Sig.Variadic
	for i := 0; same && i < len(library.Sig.Params); i++ {
		same = declared.Sig.Params[i].HasKindOf(library.Sig.Params[i])
	}
	return same
}

// simplifyLibraryCall replaces a call by the operation that it amounts to, if
// the IR has one. The other calls are left to the optimizer.
func (c *Checker) simplifyLibraryCall(call *ast.Call, callee *ast.Object) ast.Expr {
	if callee.Body != nil || !callee.Type.Sig.Prototype || isRenamed(callee) {
		return call
	}
	var op ast.BuiltinOp
	switch strings.TrimPrefix(callee.Name, "__builtin_") {
	case "memcpy":
		op = ast.MemCopy
	case "memmove":
		op = ast.MemMove
	case "memset":
		op = ast.MemSet
	case "alloca":
		op = ast.Alloca
	case "abs", "labs", "llabs", "imaxabs", "fabs", "fabsf", "fabsl":
		op = ast.Abs
	case "copysign", "copysignf", "copysignl":
		op = ast.CopySign
	case "sqrt", "sqrtf", "sqrtl":
		if !c.floatMode.NoErrno {
			return call
		}
		op = ast.Sqrt
	case "creal", "crealf", "creall":
		return lane(call.Node, call.Args[0], c.small(call.Node, c.long, 0))
	case "cimag", "cimagf", "cimagl":
		return lane(call.Node, call.Args[0], c.small(call.Node, c.long, 1))
	case "conj", "conjf", "conjl":
		return c.fold(&ast.Unary{Node: call.Node, Op: token.Tilde, X: call.Args[0]})
	case "strlen":
		if text, ok := c.constantString(call.Args[0]); ok {
			return c.small(call.Node, call.Typ, int64(len(text)))
		}
		return call
	case "strcmp":
		a, okA := c.constantString(call.Args[0])
		if b, okB := c.constantString(call.Args[1]); okA && okB {
			return c.small(call.Node, call.Typ, int64(strings.Compare(a, b)))
		}
		return call
	default:
		return call
	}
	return c.fold(&ast.Builtin{Node: call.Node, Op: op, Args: call.Args})
}
