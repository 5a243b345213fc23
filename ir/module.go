package ir

import (
	"iter"
	"slices"
	"strconv"
	"sync"
)

// A Module is a translation unit.
type Module struct {
	SourceFile string
	Asm        string // file-scope assembly
	Ctors      []Structor
	Dtors      []Structor
	Flags      []ModuleFlag
	Unit       *CompileUnit // nil without debug information
	// Metadata is the named lists, such as llvm.ident. The operands of each are tuples.
	Metadata []Attachment

	globals []*Global
	byName  map[string]*Global
	suffix  map[string]int // the last number that made each name unique

	mu     sync.Mutex
	queued map[string]*Global // declarations that function passes have asked for
}

// A Structor is a function that runs before or after main.
type Structor struct {
	Priority int
	Func     *Global
}

// A GlobalKind says what a symbol names.
type GlobalKind uint8

// The kinds of symbol.
const (
	VarSymbol GlobalKind = iota
	FuncSymbol
	AliasSymbol
	IFuncSymbol
)

// A Linkage says how a symbol combines with those of other modules.
type Linkage uint8

// LLVM's linkages.
const (
	External Linkage = iota
	Internal
	Private
	AvailableExternally
	LinkOnce
	LinkOnceODR
	WeakAny
	WeakODR
	Common
	ExternWeak
)

// A Visibility says which shared objects see a symbol.
type Visibility uint8

// The ELF visibilities.
const (
	DefaultVisibility Visibility = iota
	Hidden
	Protected
)

// A TLSModel says whether a variable is thread-local, and how it is reached.
type TLSModel uint8

// The thread-local storage models, from the most general to the fastest.
const (
	NotThreadLocal TLSModel = iota
	GeneralDynamic
	LocalDynamic
	InitialExec
	LocalExec
)

// A Global is a symbol: a variable, a function or an alias.
type Global struct {
	Kind        GlobalKind
	Linkage     Linkage
	Visibility  Visibility
	TLS         TLSModel
	Constant    bool // a variable that is never written
	UnnamedAddr bool // its address is not significant
	DSOLocal    bool // it resolves within the executable or shared object being built
	Used        bool // it must be emitted even if nothing refers to it
	Retained    bool // and then the linker must keep it too
	Align       int64
	Section     string
	Comdat      string

	Type  *Type     // of the variable or function, not of its address
	Init  *Value    // a variable's initializer, an alias's target or an ifunc's resolver
	Func  *Func     // the function, if it is one
	Debug *Variable // the source variable, under debug information

	// NoSanitizeAddress keeps the pass asan from putting a red zone after a variable.
	NoSanitizeAddress bool
	// Annotations are for passes to read, and change no code. They keep the symbol alive.
	Annotations []Annotation
	Metadata    []Attachment

	name    string
	module  *Module
	address Value
}

// An Annotation is a note that the source has attached to a symbol.
type Annotation struct {
	Text, File string
	Line       uint32
	// Arguments is a constant struct of what follows the text, or nil. The symbols in it stay alive.
	Arguments *Value
}

// NewModule returns an empty module.
func NewModule(sourceFile string) *Module {
	return &Module{SourceFile: sourceFile, byName: map[string]*Global{}, suffix: map[string]int{}, queued: map[string]*Global{}}
}

// NewVar adds an external variable with no initializer. Here and in the other
// methods that take a name, a name that is in use gets a numeric suffix.
func (m *Module) NewVar(name string, t *Type) *Global {
	g := new(Global).init(m, VarSymbol, name, t)
	m.add(g)
	return g
}

// NewAlias adds a second name for target, a constant address of a value of type t.
func (m *Module) NewAlias(name string, t *Type, target *Value) *Global {
	g := m.NewVar(name, t)
	g.Kind, g.Init = AliasSymbol, target
	return g
}

// NewFunc adds an external function with no body.
func (m *Module) NewFunc(name string, signature *Type) *Func {
	f := newFunc(m, name, signature)
	m.add(&f.Global)
	return f
}

func (g *Global) init(m *Module, kind GlobalKind, name string, t *Type) *Global {
	g.module, g.Kind, g.name, g.Type = m, kind, name, t
	g.address = Value{Op: OpGlobal, Type: Ptr, ID: -1, detail: g}
	return g
}

func (m *Module) add(g *Global) {
	m.claimName(g, g.name)
	m.globals = append(m.globals, g)
}

func (m *Module) claimName(g *Global, name string) {
	g.name = name
	for g.name == "" || m.byName[g.name] != nil {
		m.suffix[name]++
		g.name = name + "." + strconv.Itoa(m.suffix[name])
	}
	m.byName[g.name] = g
}

// Lookup returns the symbol with the given name, or nil.
func (m *Module) Lookup(name string) *Global { return m.byName[name] }

// Globals returns all symbols, functions included, in order. The slice must not be modified.
func (m *Module) Globals() []*Global { return m.globals }

// Funcs yields the functions that have a body, in order.
func (m *Module) Funcs() iter.Seq[*Func] {
	return func(yield func(*Func) bool) {
		for _, g := range m.globals {
			if g.Func != nil && g.Func.first != nil && !yield(g.Func) {
				return
			}
		}
	}
}

// RemoveGlobals deletes the symbols for which dead is true. Nothing that stays may refer to them.
func (m *Module) RemoveGlobals(dead func(*Global) bool) {
	m.globals = slices.DeleteFunc(slices.Clone(m.globals), func(g *Global) bool {
		if !dead(g) {
			return false
		}
		delete(m.byName, g.name)
		return true
	})
}

// SortGlobals puts the symbols in the order that compare gives, keeping ties as they are.
func (m *Module) SortGlobals(compare func(a, b *Global) int) {
	m.globals = slices.SortedStableFunc(slices.Values(m.globals), compare)
}

// Declare returns the address of the external function called name, queueing a
// declaration if there is none. It returns nil if a local symbol has the name.
// Unlike [Module.NewFunc], it may be called from a function pass.
func (f *Func) Declare(name string, signature *Type, attrs Attributes) *Value {
	m := f.module
	if g := m.byName[name]; g != nil {
		if g.IsLocal() {
			return nil
		}
		return g.Address()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	g := m.queued[name]
	if g == nil {
		declared := newFunc(m, name, signature)
		declared.Attrs = attrs
		g = &declared.Global
		m.queued[name] = g
	}
	f.queued = append(f.queued, g)
	return g.Address()
}

// AddConstant queues a private read-only variable, such as a lookup table.
// Unlike [Module.NewVar], it may be called from a function pass.
func (f *Func) AddConstant(name string, init *Value) *Global {
	g := new(Global).init(f.module, VarSymbol, name, init.Type)
	g.Linkage, g.Init, g.Align = Private, init, init.Type.align
	g.Constant, g.UnnamedAddr, g.DSOLocal = true, true, true
	f.queued = append(f.queued, g)
	return g
}

// MergeQueued gives the symbols that functions have queued their names and
// places, in function order. The pass adaptors call it when their tasks are done.
func (m *Module) MergeQueued() {
	for _, owner := range m.globals {
		if owner.Func == nil {
			continue
		}
		for _, g := range owner.Func.queued {
			if m.byName[g.name] != g {
				m.add(g)
			}
		}
		owner.Func.queued = nil
	}
	clear(m.queued)
}

// Name returns the symbol's name.
func (g *Global) Name() string { return g.name }

// Rename changes the symbol's name.
func (g *Global) Rename(name string) {
	delete(g.module.byName, g.name)
	g.module.claimName(g, name)
}

// Module returns the module that holds the symbol.
func (g *Global) Module() *Module { return g.module }

// Address returns the symbol's address as a constant.
func (g *Global) Address() *Value { return &g.address }

// IsDeclaration reports whether the symbol has neither a body nor an initializer.
func (g *Global) IsDeclaration() bool {
	if g.Func != nil {
		return !g.Func.defined
	}
	return g.Init == nil
}

// IsLocal reports whether other modules cannot name the symbol.
func (g *Global) IsLocal() bool { return g.Linkage == Internal || g.Linkage == Private }

// IsInterposable reports whether the linker or the loader may choose a definition that behaves differently.
func (g *Global) IsInterposable() bool {
	switch g.Linkage {
	case LinkOnce, WeakAny, Common, ExternWeak:
		return true
	case External:
		// Unless the module says otherwise, what replaces a definition at load time is taken to do the same.
		return !g.DSOLocal && !g.IsDeclaration() && g.module.Flag(SemanticInterposition) != 0
	}
	return false
}

// IsDiscardable reports whether the definition may be dropped when the module does not use it.
func (g *Global) IsDiscardable() bool {
	return !g.Used && len(g.Annotations) == 0 && (g.IsLocal() || g.Linkage == AvailableExternally || g.Linkage == LinkOnce || g.Linkage == LinkOnceODR)
}

// References reports each symbol that a constant mentions, possibly more than once.
// A block address mentions its function.
func (v *Value) References(report func(*Global)) {
	switch v.Op {
	case OpGlobal:
		report(v.Global())
	case OpBlockAddress:
		report(&v.AddressedBlock().Func.Global)
	case OpConstVector, OpConstAggregate, OpAddress, OpAddressDiff:
		for i := range v.NumArgs() {
			v.Arg(i).References(report)
		}
	}
}
