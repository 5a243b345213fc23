package legalize

import (
	"slices"

	"gocc/ir"
	"gocc/ir/pass"
)

// A phase replaces the values of some types by lists of parts.
type phase interface {
	splits(t *ir.Type) bool
	partTypes(t *ir.Type) []*ir.Type
	// claims reports whether the phase must rewrite v even if it splits none of its types.
	claims(v *ir.Value) bool
	constant(s *splitter, v *ir.Value) []*ir.Value
	// conform returns the parts of v with exactly the types that partTypes gives.
	conform(s *splitter, v *ir.Value) []*ir.Value
	// rewrite emits the code for v, and returns its parts; or the one value that
	// replaces it, if its type is not split; or nothing, if it has no result.
	rewrite(s *splitter, v *ir.Value) []*ir.Value
}

// A splitter runs one phase on one function. It deals with the instructions that only pass values on.
type splitter struct {
	Builder
	phase
	types Types
	f     *ir.Func
	done  [][]*ir.Value // by ID: the parts of a value
}

// split runs a phase, and reports whether it found anything to do.
func split(f *ir.Func, order []*ir.Block, types Types, p phase) bool {
	var work []*ir.Value
	for _, b := range order {
		for v := range b.Instrs() {
			if touchesWideValue(v) && involves(v, p) {
				work = append(work, v)
			}
		}
	}
	if len(work) == 0 {
		return false
	}
	s := &splitter{phase: p, f: f, types: types, done: make([][]*ir.Value, f.NumValues())}
	for _, param := range f.Params {
		if p.splits(param.Type) && !isTakenApart(param) {
			s.SetBefore(f.Entry().First())
			s.done[param.ID] = s.takeApart(param)
		}
	}
	work = slices.DeleteFunc(work, func(v *ir.Value) bool { return !s.visit(v) })
	for _, v := range work {
		if v.Op == ir.OpPhi {
			s.fillPhis(v)
		}
	}
	for _, v := range work {
		v.Erase()
	}
	return true
}

func involves(v *ir.Value, p phase) bool {
	if v.Op != ir.OpJoin && p.splits(v.Type) && !isTakenApart(v) || p.claims(v) {
		return true
	}
	for _, arg := range v.Args() {
		if v.Op != ir.OpPart && arg.Op != ir.OpJoin && p.splits(arg.Type) {
			return true
		}
	}
	return false
}

// isTakenApart reports whether an earlier run of the phase has dealt with the result of v.
func isTakenApart(v *ir.Value) bool { return v.HasUses() && v.FirstUse().User().Op == ir.OpPart }

// visit rewrites v, and reports whether it is to be erased.
func (s *splitter) visit(v *ir.Value) bool {
	s.SetBefore(v)
	var parts []*ir.Value
	switch {
	case v.Op == ir.OpPhi:
		// Its operands may come later, and are filled in at the end.
		types := s.partTypes(v.Type)
		parts = generate(len(types), func(i int) *ir.Value { return s.Phi(types[i]) })
	case v.Op == ir.OpJoin:
		// An earlier phase made it, of parts that this one splits further.
		for _, arg := range v.Args() {
			parts = append(parts, s.conformed(arg)...)
		}
		v.ReplaceUses(s.join(v.Type, parts))
		return true
	case v.Op == ir.OpPart:
		parts = s.takeApart(v)
	case v.Op.IsCall() || v.Op == ir.OpLandingPad || v.Op == ir.OpRet || v.Op == ir.OpCmpXchg || v.Op.ReportsOverflow() || v.Op == ir.OpTargetAccess:
		s.visitBoundary(v)
		return false
	case v.Op == ir.OpFreeze || v.Op == ir.OpPin || v.Op == ir.OpSelect && !v.Type.IsVector():
		parts = s.passOn(v)
	default:
		parts = s.rewrite(s, v)
	}
	if s.splits(v.Type) {
		s.done[v.ID] = parts
	} else if len(parts) > 0 {
		v.ReplaceUses(parts[0])
	}
	return true
}

func (s *splitter) fillPhis(v *ir.Value) {
	for i, arg := range v.Args() {
		s.SetBefore(v.Block().Preds()[i].Terminator())
		for j, part := range s.conformed(arg) {
			s.done[v.ID][j].SetArg(i, part)
		}
	}
}

// visitBoundary deals with an instruction that keeps its types: it gets its operands joined, and its result taken apart.
func (s *splitter) visitBoundary(v *ir.Value) {
	for i, arg := range v.Args() {
		if s.splits(arg.Type) && arg.Op != ir.OpJoin && v.Op != ir.OpLandingPad {
			v.SetArg(i, s.join(arg.Type, s.conformed(arg)))
		}
	}
	if s.splits(v.Type) && v.Op != ir.OpCallBr && !isTakenApart(v) {
		s.Builder.Builder = *ir.After(v)
		s.done[v.ID] = s.takeApart(v)
	}
}

func (s *splitter) join(t *ir.Type, parts []*ir.Value) *ir.Value {
	unfolded := s.Builder.Builder
	unfolded.NoFold = true
	return unfolded.Emit(ir.OpJoin, 0, t, parts...)
}

// passOn rewrites a freeze, a pin, or a select of integers or aggregates.
func (s *splitter) passOn(v *ir.Value) []*ir.Value {
	if frozen := v.Fold(); frozen != nil {
		return s.parts(frozen)
	}
	if v.Op != ir.OpSelect {
		parts := s.parts(v.Arg(0))
		return generate(len(parts), func(i int) *ir.Value { return s.Like(v, parts[i].Type, parts[i]) })
	}
	x, y := s.conformed(v.Arg(1)), s.conformed(v.Arg(2))
	return generate(len(x), func(i int) *ir.Value { return s.Select(v.Arg(0), x[i], y[i]) })
}

// takeApart emits an OpPart for each part of v. Its index counts the legal parts that come before.
func (s *splitter) takeApart(v *ir.Value) (parts []*ir.Value) {
	whole, index := v, int64(0)
	if v.Op == ir.OpPart {
		whole, index = v.Arg(0), v.Arg(1).Int()
	}
	for _, t := range s.partTypes(v.Type) {
		parts = append(parts, s.Emit(ir.OpPart, 0, t, whole, ir.ConstInt(ir.I32, index)))
		index += int64(len(s.types.Parts(t)))
	}
	return parts
}

// parts returns the parts of v, which is its own only part if its type is not split.
func (s *splitter) parts(v *ir.Value) []*ir.Value {
	switch {
	case !s.splits(v.Type):
		return []*ir.Value{v}
	case v.IsConst():
		return s.constant(s, v)
	case v.Op == ir.OpCallBr:
		return s.takeApart(v) // no one place follows it
	}
	return s.done[v.ID]
}

func (s *splitter) conformed(v *ir.Value) []*ir.Value {
	if !s.splits(v.Type) {
		return []*ir.Value{v}
	}
	return s.conform(s, v)
}

// access loads a value of type t, or stores value, at an offset from where v does.
func (s *splitter) access(v *ir.Value, offset int64, t *ir.Type, value *ir.Value) *ir.Value {
	pointer, align := s.PtrAdd(0, v.Pointer(), offset), v.Align()
	if offset != 0 {
		align = min(align, offset&-offset)
	}
	var access *ir.Value
	if v.Op == ir.OpLoad {
		access = s.Load(t, pointer, align)
	} else {
		access = s.Store(value, pointer, align)
	}
	access.Flags, access.Ordering = v.Flags, v.Ordering
	return access
}

// stackTemporary returns a new alloca of the given size.
func (s *splitter) stackTemporary(size int64) *ir.Value {
	return ir.Before(s.f.Entry().First()).Alloca(ir.Array(ir.I8, int(size)), ir.FP128.Align())
}

func unsupported(v *ir.Value) []*ir.Value {
	t := v.Type
	if isLegalScalar(t) && v.NumArgs() > 0 {
		t = v.Arg(0).Type
	}
	pass.Fail(v.Loc, "%s of type %s is not supported", v.Op, t)
	return nil
}

func generate[T any](n int, item func(i int) T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = item(i)
	}
	return list
}

func one(v *ir.Value) []*ir.Value { return []*ir.Value{v} }

func i64(n int) *ir.Value { return ir.ConstInt(ir.I64, int64(n)) }
