package combine

import (
	"slices"

	"gocc/ir"
	"gocc/midend/internal/edit"
)

func (r *combiner) branch(v *ir.Value) *ir.Value {
	if cond := v.Arg(0); cond.Op == ir.OpXor && cond.Arg(1).IsAllOnes() {
		v.Block().SwapSuccs()
		return r.withArg(v, 0, cond.Arg(0))
	}
	return nil
}

// switchOperand moves an added constant or an extension from a switch's operand into its cases.
func (r *combiner) switchOperand(v *ir.Value) *ir.Value {
	x, cases := v.Arg(0), v.AppendArgs(nil)[1:]
	for i, c := range cases {
		switch {
		case x.Op == ir.OpAdd && r.imm(x.Arg(1)):
			// Wrapping addition is one to one, so the cases stay distinct.
			cases[i] = ir.FoldOp(ir.OpSub, c.Type, c, x.Arg(1))
		case (x.Op == ir.OpZExt || x.Op == ir.OpSExt) && x.HasOneUse() && width(x) > 32:
			cases[i] = narrowed(x.Op, c, x.Arg(0))
		default:
			return nil
		}
	}
	if len(cases) == 0 || slices.Contains(cases, nil) {
		return nil
	}
	for i, c := range cases {
		v.SetArg(i+1, c)
	}
	return r.withArg(v, 0, x.Arg(0))
}

func (r *combiner) phi(v *ir.Value) *ir.Value {
	if only := r.onlyDefined(v); only != nil {
		return only
	}
	if isDeadCycle(v) {
		return ir.Poison(v.Type)
	}
	if cast := r.sinkCasts(v); cast != nil {
		return cast
	}
	return r.retypeWeb(v)
}

// onlyDefined returns the one value, undefined ones aside, that a phi merges, or nil.
func (r *combiner) onlyDefined(phi *ir.Value) *ir.Value {
	if only := edit.OnlyIncoming(phi); only != nil {
		return only
	}
	var only *ir.Value
	hasUndef := false
	for _, arg := range phi.Args() {
		hasUndef = hasUndef || arg.Op == ir.OpUndef
		if arg != phi && arg != only && !arg.IsUndefined() {
			if only != nil {
				return nil
			}
			only = arg
		}
	}
	switch {
	case only == nil:
		return ir.Undef(phi.Type)
	case only.Block() == phi.Block() || !r.dom.Available(only, phi):
		// On the undefined edges the value does not exist yet, or is that of another iteration.
		return nil
	case hasUndef && !r.defined(only):
		// Undef may become any value, but not poison: a bit-field's first store keeps the bits around it.
		return nil
	}
	return only
}

// isDeadCycle reports whether a chain of only uses leads from phi back to itself, with no effect on the way.
func isDeadCycle(phi *ir.Value) bool {
	const maxLength = 8
	v := phi
	for range maxLength {
		if !v.HasOneUse() {
			return false
		}
		v = v.FirstUse().User()
		if v == phi || v.Op != ir.OpPhi && !v.Op.IsPure() {
			return v == phi
		}
	}
	return false
}

// sinkCasts turns a phi of like casts, and of constants that they could have made, into a cast of a phi.
func (r *combiner) sinkCasts(phi *ir.Value) *ir.Value {
	var model *ir.Value
	casts := 0
	for _, arg := range phi.Args() {
		switch {
		case arg.IsConst():
		case !arg.Op.IsCast() || arg.Op == ir.OpTrunc || !arg.HasOneUse():
			return nil
		case model != nil && !arg.SameOperation(model):
			return nil
		default:
			model, casts = arg, casts+1
		}
	}
	// A narrow integer would have to be extended again by each of its users, unless it is a flag.
	if casts < 2 || model.Arg(0).Type != ir.I1 && model.Arg(0).Type.Bits < 32 {
		return nil
	}
	args := phi.AppendArgs(nil)
	for i, arg := range args {
		if arg.IsConst() {
			args[i] = uncast(model, arg)
		} else {
			args[i] = arg.Arg(0)
		}
	}
	if slices.Contains(args, nil) {
		return nil
	}
	// The new cast has no flags, since those of one operand say nothing of the others.
	inner := r.newPhi(phi, model.Arg(0).Type, args)
	r.builder.SetBefore(phi.Block().Start())
	return r.builder.Cast(model.Op, inner, phi.Type)
}

// uncast returns a constant that the cast would turn into c, or nil.
func uncast(cast, c *ir.Value) *ir.Value {
	switch t := cast.Arg(0).Type; {
	case c.IsUndefined() && (cast.Op == ir.OpFPToSI || cast.Op == ir.OpFPToUI):
		return ir.Zero(t) // undef could be out of range, which would give poison
	case c.IsUndefined():
		return ir.Undef(t)
	case cast.Op == ir.OpZExt || cast.Op == ir.OpSExt || cast.Op == ir.OpFPExt:
		return narrowed(cast.Op, c, cast.Arg(0))
	}
	return nil
}

func (r *combiner) newPhi(beside *ir.Value, t *ir.Type, args []*ir.Value) *ir.Value {
	b := r.builder
	b.SetBefore(beside)
	phi := b.Phi(t)
	for i, arg := range args {
		phi.SetArg(i, arg)
	}
	return phi
}

// intoChoice applies an operation on a phi or select, and otherwise constants, to each alternative, if they then fold.
func (r *combiner) intoChoice(v *ir.Value) *ir.Value {
	hasOneVariable := v.NumArgs() == 1 || v.NumArgs() == 2 && (v.Arg(0).IsConst() || v.Arg(1).IsConst())
	// The operation moves up to the choice, where it also runs on paths that did not reach it.
	if !hasOneVariable || !v.IsSpeculatable() {
		return nil
	}
	at := 0
	if v.Arg(0).IsConst() {
		at = v.NumArgs() - 1
	}
	choice := v.Arg(at)
	if choice.Op != ir.OpPhi && choice.Op != ir.OpSelect {
		return nil
	}
	args := v.AppendArgs(make([]*ir.Value, 0, 2))
	fold := func(x *ir.Value) *ir.Value {
		args[at] = x
		return v.FoldWith(args...)
	}
	if choice.Op == ir.OpSelect {
		return r.intoSelect(v, at, fold(choice.Arg(1)), fold(choice.Arg(2)))
	}
	if !choice.HasOneUse() {
		return nil
	}
	var results []*ir.Value
	variable := -1
	for i, x := range choice.Args() {
		results = append(results, fold(x))
		if results[i] != nil {
			continue
		}
		// One alternative may stay an instruction, if that goes on an edge of its own and is likely to simplify.
		pred := choice.Block().Preds()[i]
		if variable >= 0 || edit.OnlySucc(pred) == nil || r.dom.Dominates(choice.Block(), pred) || !absorbs(v, x) {
			return nil
		}
		variable = i
	}
	if variable >= 0 {
		b := r.builder
		b.SetBefore(choice.Block().Preds()[variable].Terminator())
		args[at] = choice.Arg(variable)
		results[variable] = b.Like(v, v.Type, args...)
	}
	return r.newPhi(choice, v.Type, results)
}

// absorbs reports whether v, applied to x, undoes an extension.
func absorbs(v, x *ir.Value) bool {
	return (v.Op == ir.OpICmp || v.Op == ir.OpTrunc) && (x.Op == ir.OpZExt || x.Op == ir.OpSExt)
}

func (r *combiner) intoSelect(v *ir.Value, at int, x, y *ir.Value) *ir.Value {
	choice := v.Arg(at)
	if v.Op == ir.OpFreeze {
		return nil // freezing the alternatives would leave the condition's poison
	}
	// A condition for each lane still fits only if the lanes stay where they are.
	if cond := choice.Arg(0).Type; cond.IsVector() && (cond.Len != v.Type.Len || v.Op == ir.OpShuffleVector) {
		return nil
	}
	if x == nil || y == nil {
		if x == y || v.Op != ir.OpICmp || !choice.HasOneUse() {
			return nil
		}
		apply := func(known, arm *ir.Value) *ir.Value {
			if known != nil {
				return known
			}
			return r.like(v, arm, v.Arg(1))
		}
		x, y = apply(x, choice.Arg(1)), apply(y, choice.Arg(2))
	} else if !choice.HasOneUse() && v.Op != ir.OpICmp {
		return nil
	}
	return r.builder.Select(choice.Arg(0), x, y)
}
