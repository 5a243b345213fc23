package combine

import (
	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/edit"
	"gocc/midend/internal/match"
)

// maxSplitMembers is the size of the largest aggregate whose loads and stores are done member by member.
const maxSplitMembers = 16

func (r *combiner) load(v *ir.Value) *ir.Value {
	if !v.IsSimple() {
		return nil
	}
	p := v.Arg(0)
	if c := edit.FoldLoad(v.Type, p); c != nil {
		return c
	}
	if isSplittable(v.Type) {
		return r.splitLoad(v)
	}
	if p.Op == ir.OpSelect && canLoad(v, p.Arg(1)) && canLoad(v, p.Arg(2)) {
		// Neither load can trap. They get no alias tag, since the object that is not chosen may have any type.
		load := func(arm *ir.Value) *ir.Value { return r.builder.Load(v.Type, arm, v.Align()) }
		return r.builder.Select(p.Arg(0), load(p.Arg(1)), load(p.Arg(2)))
	}
	if v.HasOneUse() && isReinterpreted(v) {
		// It might as well be loaded into the right kind of register. The tag stays: it names
		// the type by which the source reads these bytes, whatever the IR's type is.
		user := v.FirstUse().User()
		r.pushUsers(user)
		user.Replace(r.builder.Like(v, user.Type, p))
		return r.remove(v)
	}
	return nil
}

func isSplittable(t *ir.Type) bool { return t.IsAggregate() && t.NumMembers() <= maxSplitMembers }

// splitLoad loads an aggregate member by member. The whole was in bounds, so each member is.
func (r *combiner) splitLoad(v *ir.Value) *ir.Value {
	whole := ir.Poison(v.Type)
	for i := range v.Type.NumMembers() {
		offset := v.Type.Offset(i)
		address := r.advance(ir.InBounds, v.Arg(0), offset)
		member := r.builder.Load(v.Type.Member(i), address, match.AlignAt(v.Align(), offset))
		whole = r.builder.InsertValue(whole, member, i)
	}
	return whole
}

// isReinterpreted reports whether the one user of a scalar load only gives its bytes another type.
func isReinterpreted(load *ir.Value) bool {
	user := load.FirstUse().User()
	if user.Op == ir.OpIntToPtr {
		return load.Type == ir.I64
	}
	return !load.Type.IsVector() && keepsBytes(user)
}

// keepsBytes reports whether v is a bitcast between types that have the same image in memory.
func keepsBytes(v *ir.Value) bool {
	return v.Op == ir.OpBitcast && edit.IsPlain(v.Type) && edit.IsPlain(v.Arg(0).Type)
}

func canLoad(load, p *ir.Value) bool {
	return !match.IsSanitized(load) && analysis.IsDereferenceable(p, load.Type.StoreSize(), load.Align())
}

func (r *combiner) store(v *ir.Value) *ir.Value {
	switch x, p := v.Arg(0), v.Arg(1); {
	case !v.IsSimple():
	case x.IsUndefined():
		// Whatever a later load finds instead, under whatever tag, is one of the values that it could have had.
		return r.remove(v)
	case putsBack(v):
		return r.remove(v)
	case keepsBytes(x), x.Op == ir.OpPtrToInt && x.Type == ir.I64:
		// The same bytes are written, and the tag that gives them their effective type stays.
		return r.withArg(v, 0, x.Arg(0))
	case isSplittable(x.Type):
		// The padding is left as it was, in place of undef. Without a tag, the parts may be read as any type.
		for i := range x.Type.NumMembers() {
			offset := x.Type.Offset(i)
			r.builder.Store(r.builder.ExtractValue(x, i), r.advance(ir.InBounds, p, offset), match.AlignAt(v.Align(), offset))
		}
		return r.remove(v)
	}
	return nil
}

// putsBack reports whether a store changes nothing, because it writes what has just been loaded from there.
func putsBack(store *ir.Value) bool {
	load := store.Arg(0)
	if load.Op != ir.OpLoad || !load.IsSimple() || load.Arg(0) != store.Arg(1) || load.Next() != store {
		return false
	}
	// The bits stay, but the store also sets the effective type. A load with the same tag shows
	// that they have it already, unless that tag fits any type: a character's, or none.
	tag := store.AliasTag()
	fitsAnyType := tag == nil || tag.Access.Parent == nil || tag.Access.Parent.Parent == nil
	return tag == load.AliasTag() && !fitsAnyType
}

// removeIfUnread erases a new object that is only written and released, along with all that does so.
// Nothing can tell: its address is never stored, compared or passed on, and an allocation may be assumed to succeed.
func (r *combiner) removeIfUnread(object *ir.Value) *ir.Value {
	users := []*ir.Value{object}
	for i := 0; i < len(users); i++ {
		for use := range users[i].Uses() {
			switch user := use.User(); user.Op {
			case ir.OpGEP, ir.OpLifetimeStart, ir.OpLifetimeEnd:
			case ir.OpStore, ir.OpMemset, ir.OpMemcpy, ir.OpMemmove:
				// A store's address is its operand 1. There, the others have their source.
				isDestination := (user.Op == ir.OpStore) == (use.Index() == 1)
				if !user.IsSimple() || !isDestination {
					return nil
				}
			default:
				if analysis.LibraryCall(user) != "free" {
					return nil
				}
			}
			users = append(users, use.User())
		}
	}
	for i := len(users) - 1; i >= 0; i-- {
		r.erase(users[i])
	}
	return object
}

// transfer simplifies a memcpy, memmove or memset.
func (r *combiner) transfer(v *ir.Value) *ir.Value {
	if v.Has(ir.Volatile) {
		return nil
	}
	// A copy onto itself keeps the effective type along with the bits (C17 6.5p6).
	if v.Arg(2).IsZero() || v.Arg(0) == v.Arg(1) {
		return r.remove(v)
	}
	v.SetAlign(max(v.Align(), analysis.KnownAlign(v.Arg(0))))
	if v.Op != ir.OpMemset {
		v.SetSourceAlign(max(v.SourceAlign(), analysis.KnownAlign(v.Arg(1))))
	}
	size := analysis.LocationOf(v).Size
	switch {
	case size > 0 && size <= 8 && isPowerOfTwo(uint64(size)):
		// All is read before any is written, so an overlap is harmless. Neither access has a tag.
		t := ir.Int(int(8 * size))
		if v.Op == ir.OpMemset {
			r.builder.Store(edit.Fill(&r.builder, v.Arg(1), t), v.Arg(0), v.Align())
		} else {
			r.builder.Store(r.builder.Load(t, v.Arg(1), v.SourceAlign()), v.Arg(0), v.Align())
		}
		return r.remove(v)
	case v.Op == ir.OpMemmove && match.ConstantContents(analysis.UnderlyingObject(v.Arg(1))) != nil && mayCall(v, "memcpy"):
		// A constant is never written, so it cannot overlap the destination.
		r.builder.Copy(ir.OpMemcpy, v.Arg(0), v.Align(), v.Arg(1), v.SourceAlign(), v.Arg(2))
		return r.remove(v)
	}
	return nil
}
