// Package attribute holds the table of GNU and C23 attributes. The checker does what the honoured ones ask.
package attribute

import (
	"math/bits"
	"strings"
	"sync"

	"gocc/frontend/internal/ast"
)

// State says what becomes of an attribute.
type State uint8

// The states.
const (
	Unknown State = iota // it is in no row, and is ignored with a warning, as in clang
	Honoured
	Inert   // it is dropped unread, which no program, linker or security check can tell
	Refused // it would change a program in a way that is not implemented
)

// Subjects is a set of things that an attribute can be written on.
type Subjects uint16

// The subjects.
const (
	Function  Subjects = 1 << iota
	Static             // a variable that is not automatic
	Automatic          // a local variable or a parameter
	Typedef            // or a type name
	Record
	Field
	Enum
	Enumerator
	Statement
	Label
	// Callable is a variable, member or typedef that is, or points to, a function type.
	Callable

	symbols  = Function | Static
	declared = symbols | Automatic | Typedef | Field
	anything = declared | Record | Enum | Enumerator | Statement | Label
)

// String names one subject, for a diagnostic.
func (s Subjects) String() string {
	return [...]string{
		"a function", "a static variable", "an automatic variable", "a typedef", "a struct or union",
		"a member", "an enumeration", "an enumerator", "a statement", "a label",
	}[bits.TrailingZeros16(uint16(s))]
}

// A Row describes attributes that are alike.
type Row struct {
	Names string // separated by spaces
	State State

	On   Subjects
	Sets ast.Flags // on an object
	// ForSanitizers says that it is inert unless a sanitizer is on, so that other compilations need not read it.
	ForSanitizers bool
	WordFirst     bool // its first argument is a bare identifier, not an expression
}

// Table lists every attribute that is known.
var Table = []Row{
	// Inlining and optimization. On a pointer to a function, these promise nothing that is used.
	{Names: "always_inline", State: Honoured, On: Function, Sets: ast.AlwaysInline},
	{Names: "noinline noipa", State: Honoured, On: Function, Sets: ast.NoInline},
	{Names: "flatten", State: Honoured, On: Function, Sets: ast.Flatten},
	{Names: "gnu_inline", State: Honoured, On: Function, Sets: ast.GNUInline},
	{Names: "optnone", State: Honoured, On: Function, Sets: ast.OptNone},
	{Names: "minsize", State: Honoured, On: Function, Sets: ast.MinSize},
	{Names: "cold", State: Honoured, On: Function | Callable | Label, Sets: ast.Cold},
	{Names: "hot", State: Honoured, On: Function | Callable | Label, Sets: ast.Hot},
	{Names: "const", State: Honoured, On: Function | Callable, Sets: ast.Const},
	{Names: "pure", State: Honoured, On: Function | Callable, Sets: ast.Pure},
	{Names: "malloc", State: Honoured, On: Function | Callable, Sets: ast.Malloc},
	{Names: "no_builtin target target_clones", State: Honoured, On: Function},

	// Calls.
	{Names: "noreturn", State: Honoured, On: Function | Callable, Sets: ast.NoReturn},
	{Names: "returns_twice", State: Honoured, On: Function, Sets: ast.ReturnsTwice},
	{Names: "nothrow", State: Honoured, On: Function | Callable, Sets: ast.NoThrow},
	{Names: "disable_tail_calls", State: Honoured, On: Function, Sets: ast.NoTailCalls},
	{Names: "not_tail_called", State: Honoured, On: Function, Sets: ast.NotTailCalled},
	{Names: "ms_abi sysv_abi preserve_most preserve_none", State: Honoured, On: Function | Callable},
	{Names: "musttail", State: Honoured, On: Statement},
	{Names: "naked", State: Honoured, On: Function, Sets: ast.Naked | ast.NoInline | ast.NoStackProtector},
	{Names: "force_align_arg_pointer", State: Honoured, On: Function | Callable, Sets: ast.RealignStack},
	{Names: "cleanup", State: Honoured, On: Automatic, WordFirst: true},

	// Symbols.
	{Names: "alias", State: Honoured, On: symbols},
	{Names: "section", State: Honoured, On: symbols | Automatic},
	{Names: "symver", State: Honoured, On: symbols, Sets: ast.Keep},
	{Names: "visibility", State: Honoured, On: symbols | Record | Enum | Typedef}, // a type has no symbol in C
	{Names: "ifunc", State: Honoured, On: Function, Sets: ast.IFunc},
	{Names: "weak weak_import", State: Honoured, On: symbols, Sets: ast.Weak},
	{Names: "weakref", State: Honoured, On: symbols, Sets: ast.WeakRef},
	{Names: "used externally_visible", State: Honoured, On: symbols | Typedef, Sets: ast.Keep},
	{Names: "retain", State: Honoured, On: symbols, Sets: ast.Retain},
	{Names: "annotate", State: Honoured, On: anything}, // only a symbol's are kept
	{Names: "constructor destructor", State: Honoured, On: Function, Sets: ast.Keep},
	{Names: "common", State: Honoured, On: Static, Sets: ast.Common},
	{Names: "nocommon", State: Honoured, On: Static, Sets: ast.NoCommon},
	{Names: "tls_model", State: Honoured, On: Static},

	// Types and layout.
	{Names: "aligned", State: Honoured, On: declared | Record | Enum},
	{Names: "may_alias", State: Honoured, On: declared | Record},
	{Names: "packed", State: Honoured, On: Record | Field | Enum},
	{Names: "transparent_union", State: Honoured, On: Record | Typedef},
	{Names: "mode", State: Honoured, On: declared | Enum, WordFirst: true},
	{Names: "vector_size", State: Honoured, On: declared},

	// Hardening.
	{Names: "alloc_size", State: Honoured, On: Function | Callable},
	{Names: "counted_by counted_by_or_null sized_by sized_by_or_null", State: Honoured, On: Field, WordFirst: true},
	{Names: "no_stack_protector", State: Honoured, On: Function, Sets: ast.NoStackProtector},
	{Names: "nocf_check", State: Honoured, On: Function | Callable},
	{Names: "zero_call_used_regs", State: Honoured, On: Function},
	{Names: "uninitialized", State: Honoured, On: Automatic, Sets: ast.Uninitialized},

	// Sanitizers.
	{Names: "no_sanitize disable_sanitizer_instrumentation", State: Honoured, On: symbols, ForSanitizers: true},
	{Names: "no_sanitize_address no_address_safety_analysis", State: Honoured, On: symbols, ForSanitizers: true},
	{Names: "no_sanitize_coverage no_sanitize_thread no_sanitize_undefined", State: Honoured, On: Function, ForSanitizers: true},
	{Names: "nonnull returns_nonnull", State: Honoured, On: anything, ForSanitizers: true}, // only a function's are checked

	// Coverage and profiling.
	{Names: "no_instrument_function", State: Honoured, On: Function, Sets: ast.NoInstrument},
	{Names: "no_profile_instrument_function", State: Honoured, On: Function, Sets: ast.NoProfile},

	// Diagnostics.
	{Names: "deprecated", State: Honoured, On: anything &^ (Statement | Label), Sets: ast.Deprecated},
	{Names: "unavailable", State: Honoured, On: declared&^Field | Enumerator, Sets: ast.Unavailable},
	{Names: "unused", State: Honoured, On: anything, Sets: ast.MaybeUnused},
	{Names: "warn_unused_result", State: Honoured, On: Function | Callable | Record | Enum, Sets: ast.NoDiscard},
	{Names: "fallthrough", State: Honoured, On: Statement},
	{Names: "format", State: Honoured, On: Function | Callable, WordFirst: true},
	{Names: "error", State: Honoured, On: Function, Sets: ast.ErrorIfCalled},
	{Names: "warning", State: Honoured, On: Function, Sets: ast.WarnIfCalled},

	// Promises that it is always safe to forget.
	{State: Inert, Names: `access align_value alloc_align assume assume_aligned callback leaf loader_uninitialized
		noescape`},
	// Hints about speed.
	{State: Inert, Names: "code_align min_vector_width no_icf noclone nomerge noplt"},
	// What is so already on x86-64 Linux.
	{State: Inert, Names: `availability cdecl convergent fastcall gcc_struct no_randomize_layout no_speculative_load_hardening
		no_split_stack pascal randomize_layout regparm stdcall thiscall`},
	// For instrumentation that no flag turns on.
	{State: Inert, Names: `cfi_canonical_jump_table cfi_salt cfi_unchecked_callee
		no_sanitize_memory xray_always_instrument xray_log_args xray_never_instrument`},
	// For debuggers.
	{State: Inert, Names: "artificial btf_decl_tag btf_type_tag nodebug preferred_type"},
	// For warnings and static analyzers.
	{State: Inert, Names: `acquire_handle allocating analyzer_noreturn argument_with_type_tag blocking called_once designated_init
		diagnose_as_builtin diagnose_if enforce_tcb enforce_tcb_leaf enum_extensibility flag_enum format_arg
		format_matches nonallocating nonblocking noderef nonstring ownership_holds ownership_returns ownership_takes
		pointer_with_type_tag release_handle require_explicit_initialization sentinel suppress type_tag_for_datatype
		unsafe_buffer_usage use_handle warn_unused`},
	// For the analysis of locks.
	{State: Inert, Names: `acquire_capability acquire_shared_capability acquired_after acquired_before assert_capability
		assert_exclusive_lock assert_shared_capability assert_shared_lock capability exclusive_lock_function
		exclusive_locks_required exclusive_trylock_function guarded_by guarded_var lock_returned lockable locks_excluded
		no_thread_safety_analysis pt_guarded_by pt_guarded_var reentrant_capability release_capability
		release_generic_capability release_shared_capability requires_capability requires_shared_capability scoped_lockable
		shared_capability shared_lock_function shared_locks_required shared_trylock_function try_acquire_capability
		try_acquire_shared_capability unlock_function`},

	// Calling conventions, and the shape of a function's code.
	{State: Refused, Names: `function_return intel_ocl_bicc interrupt no_caller_saved_registers noduplicate nouwtable
		patchable_function_entry preserve_all regcall speculative_load_hardening swiftasynccall swiftcall vectorcall`},
	// Types and layout.
	{State: Refused, Names: `address_space blocks ext_vector_type hardbool matrix_type ms_struct opencl_constant opencl_generic
		opencl_global opencl_local opencl_private scalar_storage_order`},
	// Symbols and overloading.
	{State: Refused, Names: `clang_builtin_alias copy cpu_dispatch cpu_specific enable_if internal_linkage model overloadable
		pass_dynamic_object_size pass_object_size selectany`},
}

// A standardAttribute is one of C23 6.7.13.
type standardAttribute struct {
	gnuName string // of the attribute that does its work
	version int    // the value of __has_c_attribute
}

var standard = map[string]standardAttribute{
	"deprecated": {"deprecated", 201904}, "fallthrough": {"fallthrough", 201910}, "maybe_unused": {"unused", 202106},
	"nodiscard": {"warn_unused_result", 202003}, "noreturn": {"noreturn", 202202}, "_Noreturn": {"noreturn", 202202},
	"reproducible": {"leaf", 202207}, "unsequenced": {"leaf", 202207},
}

var byName = sync.OnceValue(func() map[string]*Row {
	all := make(map[string]*Row, 256)
	for i := range Table {
		for name := range strings.FieldsSeq(Table[i].Names) {
			all[name] = &Table[i]
		}
	}
	return all
})

// Lookup returns the row of an attribute, by its plain GNU name.
func Lookup(name string) Row {
	if row := byName()[name]; row != nil {
		return *row
	}
	return Row{}
}

// Bare takes the double underscores off both ends of a name, if it has them.
func Bare(name string) string {
	if len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") {
		return name[2 : len(name)-2]
	}
	return name
}

// GNUName returns the plain GNU name of [[scope::name]], or "" if the scope has no such attribute.
func GNUName(scope, name string) string {
	switch Bare(scope) {
	case "":
		return standard[Bare(name)].gnuName
	case "gnu", "clang", "_Clang":
		return Bare(name)
	}
	return ""
}

// Has answers __has_attribute.
func Has(name string) bool {
	state := Lookup(Bare(name)).State
	return state == Honoured || state == Inert
}

// HasC answers __has_c_attribute.
func HasC(scope, name string) int {
	switch {
	case !Has(GNUName(scope, name)):
		return 0
	case scope == "":
		return standard[Bare(name)].version
	}
	return 1
}

// Matters reports whether name is that of an attribute which cannot be forgotten.
func Matters(name string) bool {
	state := Lookup(Bare(name)).State
	return state == Honoured || state == Refused
}
