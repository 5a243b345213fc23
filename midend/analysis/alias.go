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
	distance, ok := PointerDistance(l.Pointer, outer.Pointer)
	distance += l.Offset - outer.Offset
	return distance, ok && l.Size != UnknownSize && distance >= 0 && distance <= outer.Size-l.Size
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

// IsPrivate reports whether object starts local memory whose address is never captured.
func (aa *Aliases) IsPrivate(object *ir.Value) bool { return aa.basic.isPrivate(object) }

// MayWrite reports whether the instruction v may change loc.
func (aa *Aliases) MayWrite(v *ir.Value, loc Location) bool {
	return v.MayWrite() && match.ConstantContents(UnderlyingObject(loc.Pointer)) == nil && aa.accesses(v, loc, true)
}

// MayRead reports whether the instruction v may read loc.
func (aa *Aliases) MayRead(v *ir.Value, loc Location) bool {
	return v.MayRead() && aa.accesses(v, loc, false)
}

func (aa *Aliases) reaches(p *ir.Value, loc Location) bool {
	return aa.Alias(Location{Pointer: p, Size: UnknownSize}, loc) != NoAlias
}

func (aa *Aliases) accesses(v *ir.Value, loc Location, write bool) bool {
	switch v.Op {
	case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
		// An atomic access may publish, or make visible, any memory that another thread can reach.
		return v.Ordering > ir.Monotonic && !aa.IsPrivate(UnderlyingObject(loc.Pointer)) || aa.Alias(LocationOf(v), loc) != NoAlias
	case ir.OpFence:
		return !aa.IsPrivate(UnderlyingObject(loc.Pointer))
	case ir.OpMemcpy, ir.OpMemmove, ir.OpMemset:
		if write || v.Op == ir.OpMemset {
			return aa.Alias(LocationOf(v), loc) != NoAlias
		}
		return aa.Alias(SourceOf(v), loc) != NoAlias
	case ir.OpLifetimeStart, ir.OpLifetimeEnd, ir.OpVAStart, ir.OpVAEnd:
		return aa.reaches(v.Arg(0), loc)
	case ir.OpCall, ir.OpCallBr, ir.OpInvoke:
		return aa.callAccesses(v, loc, write)
	}
	return true
}

func (aa *Aliases) callAccesses(call *ir.Value, loc Location, write bool) bool {
	notOther, notArg, harmless := ir.NoOtherRead, ir.NoArgRead, ir.WriteOnly
	if write {
		notOther, notArg, harmless = ir.NoOtherWrite, ir.NoArgWrite, ir.ReadOnly|ir.ByVal
	}
	memory, object := call.CallMemory(), UnderlyingObject(loc.Pointer)
	switch {
	case call == object || call.CallHas(ir.ReturnsTwice) || memory&notOther == 0 && !aa.IsPrivate(object):
		return true
	case write && memory&ir.NoHiddenWrite == 0 && isErrno(object):
		return true // malloc sets it
	case !write && object.Op != ir.OpAlloca && !call.AlwaysContinues():
		return true // after a longjmp, even private memory is read, unless it was a local variable (C17 7.13.2.1p3)
	}
	for i := 1; i < call.NumArgs(); i++ {
		if arg := call.Arg(i); arg.Type == ir.Ptr {
			flags := call.ArgAttrs(i - 1).Flags
			copied := !write && flags&ir.ByVal != 0
			if (copied || memory&notArg == 0 && flags&harmless == 0) && aa.reaches(arg, loc) {
				return true
			}
		}
	}
	return false
}

func isErrno(object *ir.Value) bool {
	return object.Op == ir.OpCall && object.Callee() != nil && object.Callee().Name() == "__errno_location"
}
