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
	if v.Type.IsAggregate() && v.Type.NumMembers() <= maxSplitMembers {
		whole := ir.Poison(v.Type)
		for i := range v.Type.NumMembers() {
			offset := v.Type.Offset(i)
			whole = r.builder.InsertValue(whole, r.builder.Load(v.Type.Member(i), r.advance(ir.InBounds, p, offset), match.AlignAt(v.Align(), offset)), i)
		}
		return whole
	}
	if p.Op == ir.OpSelect && canLoad(v, p.Arg(1)) && canLoad(v, p.Arg(2)) {
		return r.builder.Select(p.Arg(0), r.like(v, p.Arg(1)), r.like(v, p.Arg(2)))
	}
	if v.HasOneUse() && !v.Type.IsVector() {
		// The value is only reinterpreted, so it might as well be loaded into the right kind of register.
		if user := v.FirstUse().User(); user.Op == ir.OpBitcast && edit.IsPlain(user.Type) && edit.IsPlain(v.Type) ||
			user.Op == ir.OpIntToPtr && v.Type == ir.I64 {
			r.pushUsers(user)
			user.Replace(r.builder.Like(v, user.Type, p))
			return r.remove(v)
		}
	}
	return nil
}

func canLoad(load, p *ir.Value) bool {
	return analysis.IsDereferenceable(p, load.Type.StoreSize(), load.Align())
}

func (r *combiner) store(v *ir.Value) *ir.Value {
	switch x, p := v.Arg(0), v.Arg(1); {
	case !v.IsSimple():
	case x.IsUndefined() || x.Op == ir.OpLoad && x.Arg(0) == p && x.Next() == v && x.IsSimple():
		return r.remove(v)
	case x.Op == ir.OpBitcast && edit.IsPlain(x.Type) && edit.IsPlain(x.Arg(0).Type), x.Op == ir.OpPtrToInt && x.Type == ir.I64:
		return r.withArg(v, 0, x.Arg(0))
	case x.Type.IsAggregate() && x.Type.NumMembers() <= maxSplitMembers:
		for i := range x.Type.NumMembers() {
			offset := x.Type.Offset(i)
			r.builder.Store(r.builder.ExtractValue(x, i), r.advance(ir.InBounds, p, offset), match.AlignAt(v.Align(), offset))
		}
		return r.remove(v)
	}
	return nil
}

// removeIfUnread erases a new object that is only written and released, along with all that does so.
func (r *combiner) removeIfUnread(object *ir.Value) *ir.Value {
	users := []*ir.Value{object}
	for i := 0; i < len(users); i++ {
		for use := range users[i].Uses() {
			switch user := use.User(); user.Op {
			case ir.OpGEP, ir.OpLifetimeStart, ir.OpLifetimeEnd:
			case ir.OpStore, ir.OpMemset, ir.OpMemcpy, ir.OpMemmove:
				if !user.IsSimple() || (user.Op == ir.OpStore) != (use.Index() == 1) {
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
		t := ir.Int(int(8 * size))
		if v.Op == ir.OpMemset {
			r.builder.Store(edit.Fill(&r.builder, v.Arg(1), t), v.Arg(0), v.Align())
		} else {
			r.builder.Store(r.builder.Load(t, v.Arg(1), v.SourceAlign()), v.Arg(0), v.Align())
		}
		return r.remove(v)
	case v.Op == ir.OpMemmove && match.ConstantContents(analysis.UnderlyingObject(v.Arg(1))) != nil:
		r.builder.Copy(ir.OpMemcpy, v.Arg(0), v.Align(), v.Arg(1), v.SourceAlign(), v.Arg(2))
		return r.remove(v)
	}
	return nil
}
