package analysis

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/internal/match"
	"gocc/midend/internal/symbol"
)

// UnknownSize is the size of a location that may reach anywhere in its object, before its pointer or after.
const UnknownSize = -1

// A Location is the memory that an instruction accesses: Size bytes, starting Offset bytes after Pointer.
//
// Its Tag may be used for one question only: whether a load can see what an earlier store wrote.
// Whoever moves a store before an earlier access, or an access after a later store, asks with [Location.Untagged].
type Location struct {
	Pointer *ir.Value
	Offset  int64
	Size    int64
	Tag     *ir.AliasTag
}

// LocationOf returns what a load, store, cmpxchg or atomicrmw accesses, or the destination of a memcpy, memmove or memset.
func LocationOf(v *ir.Value) Location {
	switch v.Op {
	case ir.OpMemcpy, ir.OpMemmove, ir.OpMemset:
		if size := v.Arg(2); size.Op == ir.OpConstInt && size.Int() >= 0 {
			return LocationAt(v.Arg(0), size.Int())
		}
		return LocationAt(v.Arg(0), UnknownSize)
	}
	loc := LocationAt(v.Pointer(), v.AccessType().StoreSize())
	loc.Tag = v.AliasTag()
	return loc
}

// LocationAt returns the size bytes at p, with p's constant offsets moved into Offset.
func LocationAt(p *ir.Value, size int64) Location {
	base, offset := BaseOffset(p)
	return Location{Pointer: base, Offset: offset, Size: size}
}

// Untagged returns the same bytes, of any type.
func (l Location) Untagged() Location {
	l.Tag = nil
	return l
}

// Within returns how far into outer the location starts, if outer covers all of it.
func (l Location) Within(outer Location) (int64, bool) {
	distance, known := PointerDistance(l.Pointer, outer.Pointer)
	if !known || l.Size == UnknownSize || outer.Size == UnknownSize {
		return 0, false
	}
	distance += l.Offset - outer.Offset
	return distance, distance >= 0 && distance <= outer.Size-l.Size
}

// SourceOf returns what a memcpy or memmove reads.
func SourceOf(v *ir.Value) Location { return LocationAt(v.Arg(1), LocationOf(v).Size) }

// An AliasResult says whether two locations overlap.
type AliasResult uint8

// The answers of an alias analysis.
const (
	MayAlias AliasResult = iota
	NoAlias
	PartialAlias // they overlap, and start at different addresses
	MustAlias    // they start at the same address
)

// An AliasAnalysis compares locations of one function. A value that both
// pointers are computed from stands for the same result of its instruction.
type AliasAnalysis interface {
	Alias(a, b Location) AliasResult
}

// An AliasManager is the analysis that combines a function's alias analyses.
type AliasManager = pass.Analysis[*ir.Func, *pass.FunctionAnalyses, *Aliases]

// NewAliasManager returns the analysis "aa". It asks basic alias analysis, then
// type-based, then globals-aa if that is cached, then those that more returns, and
// takes the first definite answer.
func NewAliasManager(more func(*ir.Func, *pass.FunctionAnalyses) []AliasAnalysis) *AliasManager {
	return pass.NewAnalysis("aa", nil, func(f *ir.Func, am *pass.FunctionAnalyses) *Aliases {
		aa := new(Aliases)
		if globals, cached := symbol.Globals.Outer(am.Module()); cached {
			aa.more = append(aa.more, globalsAA{globals})
		}
		aa.more = append(aa.more, more(f, am)...)
		return aa
	})
}

// Aliases answers questions about the memory accesses of a function.
type Aliases struct {
	basic basicAA
	more  []AliasAnalysis
}

// Alias compares two locations. If both have tags, NoAlias says only that a load of one cannot see an earlier store to the other.
func (aa *Aliases) Alias(a, b Location) AliasResult {
	result := aa.basic.Alias(a, b)
	if result == MayAlias {
		result = typeBasedAA{}.Alias(a, b)
	}
	for i := 0; i < len(aa.more) && result == MayAlias; i++ {
		result = aa.more[i].Alias(a, b)
	}
	return result
}

// IsPrivate reports whether object starts local memory whose address never escapes, so that only pointers computed from it reach it.
func (aa *Aliases) IsPrivate(object *ir.Value) bool { return aa.basic.isPrivate(object) }

// MayWrite reports whether the instruction v may change what a later load of loc sees.
func (aa *Aliases) MayWrite(v *ir.Value, loc Location) bool {
	if !v.MayWrite() || match.ConstantContents(UnderlyingObject(loc.Pointer)) != nil {
		return false
	}
	switch {
	case v.Op.IsCall():
		return aa.callWrites(v, loc)
	case v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove:
		return aa.overlaps(LocationOf(v), loc)
	}
	return aa.touches(v, loc)
}

// MayRead reports whether the instruction v may see what an earlier store left in loc, or let other code see it.
func (aa *Aliases) MayRead(v *ir.Value, loc Location) bool {
	switch {
	case v.Op.IsCall() && !v.AlwaysContinues() && !aa.diesWithFrame(loc):
		return true // whatever the callee itself reads, the program goes on elsewhere if it exits, throws or does a longjmp
	case !v.MayRead():
		return false
	case v.Op.IsCall():
		return aa.callReads(v, loc)
	case v.Op == ir.OpMemcpy || v.Op == ir.OpMemmove:
		return aa.overlaps(SourceOf(v), loc)
	}
	return aa.touches(v, loc)
}

// diesWithFrame reports whether nothing can rely on loc once a call has failed to return. Private memory
// from malloc is still there after a longjmp, but a local variable that has changed is not (C17 7.13.2.1p3).
func (aa *Aliases) diesWithFrame(loc Location) bool {
	object := UnderlyingObject(loc.Pointer)
	return object.Op == ir.OpAlloca && aa.IsPrivate(object)
}

func (aa *Aliases) overlaps(a, b Location) bool { return aa.Alias(a, b) != NoAlias }

// reaches reports whether an access anywhere in the object that p points into may touch loc.
func (aa *Aliases) reaches(p *ir.Value, loc Location) bool {
	return aa.overlaps(Location{Pointer: p, Size: UnknownSize}, loc)
}

// touches reports whether v, which is neither a call nor a copy, may access loc.
func (aa *Aliases) touches(v *ir.Value, loc Location) bool {
	// What synchronizes may publish, or make visible, any memory that another thread can reach.
	isShared := func() bool { return !aa.IsPrivate(UnderlyingObject(loc.Pointer)) }
	switch v.Op {
	case ir.OpLoad, ir.OpStore, ir.OpMemset, ir.OpAtomicRMW:
		return v.Ordering > ir.Monotonic && isShared() || aa.overlaps(LocationOf(v), loc)
	case ir.OpCmpXchg:
		return max(v.Ordering, v.FailureOrdering()) > ir.Monotonic && isShared() || aa.overlaps(LocationOf(v), loc)
	case ir.OpFence:
		return isShared()
	case ir.OpLifetimeStart, ir.OpLifetimeEnd, ir.OpVAStart, ir.OpVAEnd:
		return aa.reaches(v.Arg(0), loc)
	case ir.OpMaskedLoad, ir.OpMaskedStore:
		// Its first lane may lie outside the object, but it is computed from a pointer to that.
		address, _, _ := v.MaskedOperands()
		return aa.reaches(address, loc)
	}
	return true
}

// callWrites reports whether a call may change loc.
func (aa *Aliases) callWrites(call *ir.Value, loc Location) bool {
	memory := call.CallMemory()
	switch {
	case aa.reachesUnasked(call, loc, memory&ir.NoOtherWrite == 0):
		return true
	case memory&ir.NoHiddenWrite == 0 && mayBeErrno(loc):
		return true
	}
	// The attributes of a byval parameter speak of the copy.
	return memory&ir.NoArgWrite == 0 && aa.isPassed(call, loc, func(flags ir.ParamFlags) bool {
		return flags&(ir.ReadOnly|ir.ByVal) == 0
	})
}

// callReads reports whether a call may read loc.
func (aa *Aliases) callReads(call *ir.Value, loc Location) bool {
	memory := call.CallMemory()
	if aa.reachesUnasked(call, loc, memory&ir.NoOtherRead == 0) {
		return true
	}
	return aa.isPassed(call, loc, func(flags ir.ParamFlags) bool {
		calleeReads := memory&ir.NoArgRead == 0 && flags&ir.WriteOnly == 0
		return calleeReads || flags&ir.ByVal != 0
	})
}

// reachesUnasked reports whether a call may access loc other than through an argument.
// usesOther says that it accesses memory which it finds by itself.
func (aa *Aliases) reachesUnasked(call *ir.Value, loc Location, usesOther bool) bool {
	object := UnderlyingObject(loc.Pointer)
	switch {
	case call == object:
		return true // an allocator makes what it returns
	case call.CallHas(ir.ReturnsTwice):
		return true // before setjmp returns again, any of the function's own code may run
	}
	return usesOther && !aa.IsPrivate(object)
}

// isPassed reports whether a call has an argument that may point to loc, and whose attributes satisfy matters.
func (aa *Aliases) isPassed(call *ir.Value, loc Location, matters func(ir.ParamFlags) bool) bool {
	for i := 1; i < call.NumArgs(); i++ {
		if arg := call.Arg(i); arg.Type == ir.Ptr && matters(call.ArgAttrs(i-1).Flags) && aa.reaches(arg, loc) {
			return true
		}
	}
	return false
}

// mayBeErrno reports whether loc may be errno. That counts among the hidden memory that malloc and
// its like write, although the program can take its address and pass that anywhere (C17 7.5p2).
func mayBeErrno(loc Location) bool {
	const intSize = 4
	object := UnderlyingObject(loc.Pointer)
	switch tag := loc.Tag; {
	case loc.Size > intSize || isLocalObject(object):
		return false
	case object.Op == ir.OpGlobal:
		return object.Global().Name() == "errno"
	case tag == nil:
		return true
	default:
		// It is an int by itself, and no member of a structure.
		return tag.Base == tag.Access && (tag.Access.Name == "int" || tag.Access.Name == "omnipotent char")
	}
}
