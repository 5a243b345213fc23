package sanitize

import (
	"slices"
	"strconv"

	"gocc/ir"
	"gocc/ir/pass"
)

// Address checks each access against the shadow, which has a byte for every granule of 8 bytes: 0 if
// all of them may be touched, k if only the first k may, and a negative number if none may.
// See Serebryany et al., "AddressSanitizer: A Fast Address Sanity Checker" (2012).
//
//	%v = load i64, ptr %p   =>   %s = load i8, ptr (%p >> 3) + 0x7fff8000
//	                             if %s != 0, call @__asan_report_load8(ptr %p)
//	                             %v = load i64, ptr %p
//
// The runtime marks the heap. This pass puts red zones around variables, and marks those.
// A valid program cannot tell: it never touches what lies between its objects, and the
// optimizer makes up no access in a function that has the attribute sanitize_address.
type Address struct{ pass.Required }

// Name returns the name of the pass in pipeline text.
func (Address) Name() string { return "asan" }

// Run instruments the module's variables, and those of its functions that ask for it.
func (Address) Run(m *ir.Module, am *pass.ModuleAnalyses) pass.Preserved {
	if !takeRequest(m, "sanitize_address", ir.SanitizeAddress) {
		return pass.PreserveAll()
	}
	for _, f := range slices.Collect(m.Funcs()) {
		if f.Has(ir.SanitizeAddress) && !f.Has(ir.Naked) {
			am.Count("accesses checked", checkAddresses(f))
		}
		f.Attrs.Func &^= ir.SanitizeAddress
	}
	start := newStructor(m, &m.Ctors, "asan.module_ctor")
	call(start, "__asan_init", ir.Void)
	call(start, "__asan_version_mismatch_check_v8", ir.Void)
	// This comes last, since the functions must see each variable's own size.
	guardGlobals(m, start)
	return pass.PreserveNone()
}

// The shadow of an address is at address/granule + shadowOffset.
const (
	granuleShift = 3
	granule      = 1 << granuleShift
	shadowOffset = 0x7fff8000
)

// redZoneUnit is the size and alignment of the smallest red zone that the runtime deals in.
const redZoneUnit = 32

func roundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

// shadowOf returns the address of the shadow byte of p.
func shadowOf(b *ir.Builder, p *ir.Value) *ir.Value {
	index := b.Binary(ir.OpLShr, 0, b.Cast(ir.OpPtrToInt, p, ir.I64), i64(granuleShift))
	return b.PtrAdd(0, b.Cast(ir.OpIntToPtr, index, ir.Ptr), shadowOffset)
}

// checkAddresses instruments f, and returns how many checks it needs.
func checkAddresses(f *ir.Func) int {
	forgetEffects(f)
	f.RemoveUnreachable()
	copyExposedParameters(f)
	stack := surveyStack(f)
	doubts := findDoubts(f, stack)
	_, recovers := f.Attrs.Strings.Lookup("sanitize-address-recover")
	for v := range f.Instrs() {
		if v.Op != ir.OpCall && v.Op != ir.OpInvoke {
			continue
		}
		keepLibraryCall(v)
		if v.CallHas(ir.NoReturn) { // it may leave frames, whose red zones must not outlast them
			call(ir.Before(v), "__asan_handle_no_return", ir.Void)
		}
	}
	// Splitting a block moves what follows the split, so the last one goes first.
	for _, a := range slices.Backward(doubts.accesses) {
		checkAccess(a, recovers)
	}
	for _, v := range doubts.blockOperations {
		callBlockRoutine(v, "__asan_")
	}
	stack.guard()
	return len(doubts.accesses) + len(doubts.blockOperations)
}

func checkAccess(a access, recovers bool) {
	b, kind, suffix := ir.Before(a.at), "load", ""
	if a.writes {
		kind = "store"
	}
	if recovers {
		suffix = "_noabort"
	}
	if a.enabled != nil { // the shadow of address 0 is always clear
		a.pointer = b.Select(a.enabled, a.pointer, ir.Zero(ir.Ptr))
	}
	report := func(failure *ir.Value, size string, args ...*ir.Value) {
		b := ir.Before(failure)
		call(b, "__asan_report_"+kind+size+suffix, ir.Void, args...)
		if !recovers {
			block := failure.Block()
			failure.Erase()
			b.SetAtEnd(block)
			b.Unreachable()
		}
	}
	switch {
	case isUnit(a.size) && a.align >= min(a.size, granule):
		report(whenPoisoned(a.at, a.pointer, a.size), strconv.FormatInt(a.size, 10), a.pointer)
	case a.size <= redZoneUnit:
		// It may straddle granules, but is too short to reach over the space between two blocks of the heap.
		for _, end := range []*ir.Value{a.pointer, b.PtrAdd(0, a.pointer, a.size-1)} {
			report(whenPoisoned(a.at, end, 1), "_n", a.pointer, i64(a.size))
		}
	default:
		call(b, "__asan_"+kind+"N"+suffix, ir.Void, a.pointer, i64(a.size))
	}
}

// whenPoisoned makes a block that runs before pos if an aligned access of size bytes at p is not allowed, and returns its terminator.
func whenPoisoned(pos, p *ir.Value, size int64) *ir.Value {
	b := ir.Before(pos)
	shadow := b.Load(ir.Int(8*int(max(size/granule, 1))), shadowOf(b, p), 1)
	marked := rarelyIf(b.Cmp(ir.NE, shadow, ir.Zero(shadow.Type)), pos, "asan.marked")
	if size >= granule {
		return marked
	}
	// The access may yet end within the part of the granule that is allowed.
	b.SetBefore(marked)
	first := b.Binary(ir.OpAnd, 0, b.Cast(ir.OpTrunc, b.Cast(ir.OpPtrToInt, p, ir.I64), ir.I8), ir.ConstInt(ir.I8, granule-1))
	last := first
	if size > 1 {
		last = b.Binary(ir.OpAdd, 0, first, ir.ConstInt(ir.I8, size-1))
	}
	return rarelyIf(b.Cmp(ir.SGE, last, shadow), marked, "asan.report")
}
