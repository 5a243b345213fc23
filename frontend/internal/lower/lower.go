// Package lower turns the typed tree of a valid translation unit into IR.
//
// The translation is naive: each variable gets a stack slot, and each operator
// its own instructions. Its job is to be right, and to keep what C promises to
// the optimizer: no signed overflow, pointers that stay in bounds, types that do
// not alias, lifetimes and branch hints. Only what the unit exports, and what
// that refers to, is translated.
package lower

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir"
	"gocc/ir/diag"
)

// Config holds the options that change the IR.
type Config struct {
	Optimize, OptSize bool
	Wrapv             bool // signed overflow wraps
	Trapv             bool // or else, it stops the program
	WrapPointers      bool
	NullIsValid       bool // an object may lie at address 0
	StrictAliasing    bool
	FiniteLoops       bool     // C17 6.8.5p6 holds
	NoBuiltin         bool     // no function is the C library's
	NoBuiltins        []string // nor are these
	StrictFlexArrays  int      // see [ast.Member.IsOpenEnded]
	Exceptions        bool
	NoTailCalls       bool

	Common         bool
	PIC, PIE       bool
	Visibility     string // of definitions that state none
	StackProtector ir.FuncAttrs
	AutoInit       AutoInit
	Sanitize       Sanitizers

	InstrumentFunctions, CallMcount bool

	Debug   *ir.CompileUnit          // to be completed, if debug information is wanted
	MapPath func(path string) string // rewrites file names in debug information; may be nil
}

// unit is the state that all the functions of a module share.
type unit struct {
	Config
	sources *diag.Sources
	module  *ir.Module
	types   *types.Universe

	symbols
	layouts
	aliasing
	signatures      map[signatureKey]*signature
	usualConvention abi.Convention
	debug           *debugInfo // nil unless types and variables are described
	debugPaths      map[string]string

	settings ir.StringAttrs // of every definition

	labels map[*ast.Label]*ir.Block // those whose address is taken, which static initializers can name
}

// Unit translates tree, and releases the bodies of its functions as it goes.
func Unit(name string, tree *ast.Unit, sources *diag.Sources, config Config) *ir.Module {
	u := &unit{
		Config: config, sources: sources, module: ir.NewModule(name), types: tree.Types,
		symbols: newSymbols(tree), layouts: newLayouts(), aliasing: newAliasing(),
		signatures: map[signatureKey]*signature{}, usualConvention: abi.For(tree.Processor.Has),
		labels: map[*ast.Label]*ir.Block{},
	}
	// The optimizer may neither reason about these functions nor make up calls of them.
	u.settings = withoutBuiltins(u.settings, u.NoBuiltin, slices.Concat(u.NoBuiltins, tree.Renamed))
	if config.Debug != nil {
		u.startDebugInfo(name, tree.Enums)
	}
	for _, object := range tree.Globals {
		if isRoot(object) {
			u.global(object)
			u.definePending()
			tree.Asm = append(tree.Asm, versionDirectives(object)...)
		}
	}
	if len(tree.Asm) > 0 {
		u.module.Asm = strings.Join(tree.Asm, "\n") + "\n"
	}
	u.requestModuleSanitizers()
	u.orderFunctions(tree.Funcs)
	return u.module
}

// isOrdinary reports whether the options deny that a function is the library's, whatever its name.
func (u *unit) isOrdinary(object *ast.Object) bool {
	return !object.Is(ast.Library) && (u.NoBuiltin || slices.Contains(u.NoBuiltins, object.Symbol()))
}

// isRoot reports whether object is emitted even if nothing refers to it.
func isRoot(object *ast.Object) bool {
	return object.Owner == nil && object.DefinesSymbol() && (object.Linkage == ast.External || object.Is(ast.Keep))
}

// orderFunctions puts the functions in source order, after the variables and
// before the declarations, and lists those that run before or after main.
func (u *unit) orderFunctions(defined []*ast.Object) {
	rank := make(map[*ir.Global]int, len(defined))
	for i, object := range defined {
		g := u.globals[object.Index]
		if g == nil || rank[g] != 0 {
			continue
		}
		rank[g] = i + 1
		if object.Constructor != 0 {
			u.module.Ctors = append(u.module.Ctors, ir.Structor{Priority: int(object.Constructor), Func: g})
		}
		if object.Destructor != 0 {
			u.module.Dtors = append(u.module.Dtors, ir.Structor{Priority: int(object.Destructor), Func: g})
		}
	}
	key := func(g *ir.Global) int {
		if g.Func == nil {
			return 0
		}
		return cmp.Or(rank[g], math.MaxInt)
	}
	u.module.SortGlobals(func(a, b *ir.Global) int { return cmp.Compare(key(a), key(b)) })
}
