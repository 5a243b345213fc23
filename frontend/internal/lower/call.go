package lower

import (
	"slices"

	"gocc/frontend/internal/abi"
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// signature is how one function is called with one list of arguments.
type signature struct {
	resultType *types.Type
	argTypes   []*types.Type
	result     abi.Value
	args       []abi.Value
	typ        *ir.Type
	attrs      ir.Attributes // those that the calling convention needs
}

// A signatureKey is a function type under one convention.
type signatureKey struct {
	t          *types.Type
	convention abi.Convention
}

// conventionOf returns the convention by which a function is entered, and makes its calls.
func (u *unit) conventionOf(function *ast.Object) abi.Convention {
	if function.Processor != nil {
		return abi.For(function.Processor.Has)
	}
	return u.usualConvention
}

// signatureOf returns the signature of a function of type t, with no further arguments.
func (u *unit) signatureOf(t *types.Type, convention abi.Convention) *signature {
	key := signatureKey{t, convention}
	sig := u.signatures[key]
	if sig == nil {
		sig = u.newSignature(convention, t.Elem, t.Sig.Params, len(t.Sig.Params), t.Sig.Variadic || !t.Sig.Prototype)
		u.signatures[key] = sig
	}
	return sig
}

// newSignature classifies arguments, of which the first fixed are parameters of the function.
func (u *unit) newSignature(convention abi.Convention, result *types.Type, args []*types.Type, fixed int, variadic bool) *signature {
	sig := &signature{resultType: result, argTypes: args}
	sig.result, sig.args = convention.Signature(result, args, fixed)
	var params []*ir.Type
	add := func(t *ir.Type, attrs ir.ParamAttrs) {
		if attrs.Flags != 0 {
			missing := len(params) - len(sig.attrs.Params)
			sig.attrs.Params = append(append(sig.attrs.Params, make([]ir.ParamAttrs, missing)...), attrs)
		}
		params = append(params, t)
	}
	returned := ir.Void
	switch parts := sig.result.Parts; {
	case sig.result.Mode == abi.InMemory:
		add(ir.Ptr, ir.ParamAttrs{Flags: ir.SRet | ir.NoAlias, Type: u.memoryType(result), Align: result.Align()})
	case len(parts) == 1:
		returned, sig.attrs.Result = parts[0].Type, extension(result)
	case len(parts) == 2:
		returned = ir.Struct(parts[0].Type, parts[1].Type)
	}
	named := len(params)
	for i, arg := range sig.args {
		if arg.Mode == abi.InMemory {
			add(ir.Ptr, ir.ParamAttrs{Flags: ir.ByVal, Type: u.memoryType(args[i]), Align: abi.StackAlign(args[i])})
		}
		for _, part := range arg.Parts {
			add(part.Type, extension(args[i]))
		}
		if i < fixed {
			named = len(params)
		}
	}
	sig.typ = ir.FuncType(returned, params[:named], variadic)
	return sig
}

// extension says how a narrow integer fills its register.
func extension(t *types.Type) ir.ParamAttrs {
	switch {
	case !t.IsInteger() || t.Kind >= types.Int:
		return ir.ParamAttrs{}
	case t.IsSigned():
		return ir.ParamAttrs{Flags: ir.SignExt}
	}
	return ir.ParamAttrs{Flags: ir.ZeroExt}
}

func (sig *signature) passesInMemory() bool {
	return sig.result.Mode == abi.InMemory || slices.ContainsFunc(sig.args, func(v abi.Value) bool { return v.Mode == abi.InMemory })
}

// callSignature returns the signature of one call. Without a prototype the
// callee may be variadic, unless its definition is there to show otherwise.
func (f *function) callSignature(e *ast.Call, callee *ast.Object) *signature {
	t, convention := e.Func.Type().Elem, f.conventionOf(f.object)
	if callee != nil && (callee.Body != nil || callee.Processor != nil) {
		// It is known where the callee looks for wide vectors. Any other is taken to be like the caller.
		convention = f.conventionOf(callee)
	}
	if t.Sig.Prototype && len(e.Args) == len(t.Sig.Params) {
		return f.signatureOf(t, convention)
	}
	args := slices.Clone(t.Sig.Params)
	for _, arg := range e.Args[len(args):] {
		args = append(args, arg.Type())
	}
	if t.Sig.Prototype {
		return f.newSignature(convention, t.Elem, args, len(t.Sig.Params), true)
	}
	return f.newSignature(convention, t.Elem, args, len(args), callee == nil || callee.Body == nil || callee.Body.Type.Sig.Variadic)
}

// call translates e. A record that it returns goes to into, unless that is nil.
func (f *function) call(e *ast.Call, into *place) value {
	var address *ir.Value
	callee := e.Callee()
	if callee != nil {
		address = f.callee(callee).Address()
	} else {
		address = f.scalar(e.Func)
	}
	var room [8]value
	args := room[:0]
	for i, arg := range e.Args {
		v := f.expr(arg)
		if arg.Type().IsRecord() && slices.ContainsFunc(e.Args[i+1:], ast.HasSideEffects) {
			v = f.detached(v, arg.Type())
		}
		args = append(args, v)
	}
	f.at(e.Pos)
	var attrs ir.FuncAttrs
	if callee == nil && f.NoBuiltin || callee != nil && f.isOrdinary(callee) {
		attrs = ir.NoBuiltin
	}
	result := f.emitCall(f.callSignature(e, callee), address, attrs, args, into)
	f.markCall(f.lastCall, callee)
	if callee != nil && callee.Is(ast.Library) && isFloatCall(result.scalar) {
		result.scalar.Flags |= f.floatFlags()
	}
	if ast.NeverReturns(e) {
		f.unreachable()
	}
	return result
}

func isFloatCall(v *ir.Value) bool { return v != nil && v.Op == ir.OpCall && v.Type.IsFloat() }

func (f *function) emitCall(sig *signature, callee *ir.Value, extra ir.FuncAttrs, args []value, into *place) value {
	var room [8]*ir.Value
	operands, t := room[:0], sig.resultType
	if into == nil && sig.result.Mode != abi.Direct && t.Kind != types.Void {
		into = new(f.temporary(t))
	}
	if sig.result.Mode == abi.InMemory {
		operands = append(operands, into.addr)
	}
	for i, arg := range args {
		switch t := sig.argTypes[i]; sig.args[i].Mode {
		case abi.Direct:
			operands = append(operands, arg.scalar)
		case abi.Coerced:
			operands = f.loadParts(operands, f.inMemory(arg, t), sig.args[i].Parts)
		case abi.InMemory:
			operands = append(operands, f.alignedCopy(arg, t, abi.StackAlign(t)))
		}
	}
	call := f.b.Call(sig.typ, callee, operands...)
	f.lastCall = call
	if f.NoTailCalls {
		call.Flags |= ir.NoTail
	}
	attrs := sig.attrs
	attrs.Func = extra
	if !attrs.Equal(ir.Attributes{}) {
		call.SetCallAttrs(attrs)
	}
	switch parts := sig.result.Parts; {
	case sig.result.Mode == abi.Direct:
		return value{scalar: call}
	case into == nil:
		return value{}
	case len(parts) == 1:
		f.storeParts(*into, parts, []*ir.Value{call})
	case len(parts) == 2:
		f.storeParts(*into, parts, []*ir.Value{f.b.ExtractValue(call, 0), f.b.ExtractValue(call, 1)})
	}
	return f.load(*into)
}

// alignedCopy returns an address with the given alignment that holds v.
func (f *function) alignedCopy(v value, t *types.Type, align int64) *ir.Value {
	if t.IsRecord() && v.align >= align {
		return v.scalar
	}
	p := untyped(f.slot(f.memoryType(t), align, "byval"), t, align)
	f.store(p, v)
	return p.addr
}

// callRuntime calls a support routine with arguments that are each one register.
func (f *function) callRuntime(name string, result *types.Type, args ...*ir.Value) value {
	argTypes, values := make([]*types.Type, len(args)), make([]value, len(args))
	for i, arg := range args {
		argTypes[i], values[i].scalar = f.types.Basic(runtimeKinds[arg.Type]), arg
	}
	sig := f.newSignature(f.usualConvention, result, argTypes, len(args), false)
	return f.emitCall(sig, f.runtime(name, sig), 0, values, nil)
}

var runtimeKinds = map[*ir.Type]types.Kind{
	ir.I32: types.Int, ir.I64: types.Long, ir.Ptr: types.Nullptr,
	ir.Float: types.Float, ir.Double: types.Double, ir.X86FP80: types.LongDouble, ir.FP128: types.Float128,
}

// partType returns the type by which a register's worth of p is accessed: the
// last integer may be wider than what is left of the object.
func partType(p place, part abi.Part) *ir.Type {
	if left := p.typ.Size() - part.Offset; part.Type.IsInt() && part.Type.Size() > left {
		return ir.Int(8 * int(left))
	}
	return part.Type
}

// loadParts appends the registers that carry the object at p.
func (f *function) loadParts(list []*ir.Value, p place, parts []abi.Part) []*ir.Value {
	for _, part := range parts {
		at := f.part(p, p.typ, part.Offset)
		list = append(list, f.b.Cast(ir.OpZExt, f.b.Load(partType(p, part), at.addr, at.align), part.Type))
	}
	return list
}

func (f *function) storeParts(p place, parts []abi.Part, values []*ir.Value) {
	for i, part := range parts {
		at := f.part(p, p.typ, part.Offset)
		f.b.Store(f.b.Cast(ir.OpTrunc, values[i], partType(p, part)), at.addr, at.align)
	}
}
