package combine

import (
	"slices"

	"gocc/ir"
)

// maxWebSize bounds the phis that change their type together.
const maxWebSize = 16

// retypeWeb gives a connected set of phis the type that their values are all cast from and to. A variable that is
// punned through a union or memcpy then stays in one kind of register. It returns what replaces phi, or nil.
//
// Every user still sees a cast back to the old type, so stores keep their types and tags. Two casts
// that cancel can only lose poison, which the first spreads from one lane to the others.
func (r *combiner) retypeWeb(phi *ir.Value) *ir.Value {
	t := castSource(phi)
	if t == nil {
		return nil
	}
	web := castWeb(phi, t)
	if web == nil {
		return nil
	}
	twins := make([]*ir.Value, len(web))
	for i, old := range web {
		twins[i] = r.newPhi(old, t, nil)
	}
	for i, old := range web {
		for slot, arg := range old.Args() {
			switch arg.Op {
			case ir.OpPhi:
				twins[i].SetArg(slot, twins[slices.Index(web, arg)])
			case ir.OpBitcast:
				twins[i].SetArg(slot, arg.Arg(0))
			default:
				twins[i].SetArg(slot, ir.FoldOp(ir.OpBitcast, t, arg))
			}
		}
	}
	castBack := func(i int) *ir.Value {
		r.builder.SetBefore(web[i].Block().Start())
		return r.builder.Cast(ir.OpBitcast, twins[i], phi.Type)
	}
	for i := 1; i < len(web); i++ {
		r.pushUsers(web[i])
		web[i].ReplaceUses(castBack(i))
		r.erase(web[i])
	}
	return castBack(0)
}

// castSource returns the type that phi's operands might all be cast from, or nil. One operand decides that,
// which matters since a phi is visited again whenever any of them changes.
func castSource(phi *ir.Value) *ir.Type {
	for _, arg := range phi.Args() {
		if arg.Op == ir.OpBitcast {
			return arg.Arg(0).Type
		}
		if arg.Op != ir.OpPhi && !arg.IsConst() {
			break
		}
	}
	return nil
}

// castWeb returns phi and the phis connected to it, if they get only constants and casts from t, and are only cast to t or stored.
func castWeb(phi *ir.Value, t *ir.Type) []*ir.Value {
	web := []*ir.Value{phi}
	join := func(v *ir.Value) bool {
		if v.Op == ir.OpPhi && !slices.Contains(web, v) {
			web = append(web, v)
		}
		return v.Op == ir.OpPhi && len(web) <= maxWebSize
	}
	for i := 0; i < len(web); i++ {
		for _, arg := range web[i].Args() {
			isCast := arg.Op == ir.OpBitcast && arg.Arg(0).Type == t
			if !isCast && !join(arg) && (!arg.IsConst() || ir.FoldOp(ir.OpBitcast, t, arg) == nil) {
				return nil
			}
		}
		for user := range web[i].Users() {
			if isCast := user.Op == ir.OpBitcast && user.Type == t; !isCast && user.Op != ir.OpStore && !join(user) {
				return nil
			}
		}
	}
	return web
}
