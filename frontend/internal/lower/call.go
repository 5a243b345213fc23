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
		convention.Calls = t.Sig.Convention
		sig = u.newSignature(convention, t.Elem, t.Sig.Params, len(t.Sig.Params), t.Sig.Variadic || !t.Sig.Prototype)
		u.signatures[key] = sig
	}
	return sig
}

// newSignature classifies arguments, of which the first fixed are parameters of the function.
func (u *unit) newSignature(convention abi.Convention, result *types.Type, args []*types.Type, fixed int, variadic bool) *signature {
	sig := &signature{resultType: result, argTypes: args}
	sig.result, sig.args = convention.Signature(result, args, fixed)
	sig.attrs.Convention = convention.Calls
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
		returned, sig.attrs.Result = parts[0].Type, extension(result, convention)
	case len(parts) == 2:
		returned = ir.Struct(parts[0].Type, parts[1].Type)
	}
	named := len(params)
	for i, arg := range sig.args {
		if arg.Mode == abi.InMemory {
			add(ir.Ptr, ir.ParamAttrs{Flags: ir.ByVal, Type: u.memoryType(args[i]), Align: abi.StackAlign(args[i])})
		}
		if arg.Mode == abi.ByReference {
			add(ir.Ptr, ir.ParamAttrs{})
		}
		for _, part := range arg.Parts {
			add(part.Type, extension(args[i], convention))
		}
		if i < fixed {
			named = len(params)
		}
	}
	sig.typ = ir.FuncType(returned, params[:named], variadic)
	return sig
}

// extension says how a narrow integer fills its register.
func extension(t *types.Type, convention abi.Convention) ir.ParamAttrs {
	switch {
	case !t.IsInteger() || t.Bits() >= 32 || convention.Calls == ir.Win64Convention:
		return ir.ParamAttrs{}
	case t.IsSigned():
		return ir.ParamAttrs{Flags: ir.SignExt}
	}
	return ir.ParamAttrs{Flags: ir.ZeroExt}
}

func (sig *signature) passesInMemory() bool {
	return sig.result.Mode == abi.InMemory || slices.ContainsFunc(sig.args, abi.Value.IsAddress)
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
	convention.Calls = t.Sig.Convention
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
	sig := f.callSignature(e, e.Callee())
	into = f.resultPlace(sig, into)
	result := f.receiveResult(sig, f.makeCall(e, sig, into), into)
	if ast.NeverReturns(e) {
		f.unreachable()
	}
	return result
}

// tailCall translates a call that takes over the frame, and whose result is that of the function.
func (f *function) tailCall(e *ast.Call) {
	call := f.makeCall(e, f.callSignature(e, e.Callee()), &f.result)
	call.Flags = call.Flags&^ir.NoTail | ir.MustTail
	if call.Type == ir.Void {
		call = nil
	}
	f.b.Ret(call)
	f.current = nil
}

// makeCall evaluates the operands of e, and returns its instruction.
func (f *function) makeCall(e *ast.Call, sig *signature, into *place) *ir.Value {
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
	f.checkArguments(e, args)
	call := f.emitCall(sig, address, args, into)
	f.markCall(call, sig, e)
	f.protection().cover(call)
	return call
}

// resultPlace returns where a call puts a result that is not one scalar: into, or else a temporary.
func (f *function) resultPlace(sig *signature, into *place) *place {
	if into == nil && sig.result.Mode != abi.Direct && sig.resultType.Kind != types.Void {
		return new(f.temporary(sig.resultType))
	}
	return into
}

func (f *function) emitCall(sig *signature, callee *ir.Value, args []value, into *place) *ir.Value {
	var room [8]*ir.Value
	operands := room[:0]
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
		case abi.ByReference:
			operands = append(operands, f.freshCopy(arg, t, max(t.Align(), stackAlign)))
		}
	}
	call := f.b.Call(sig.typ, callee, operands...)
	if f.NoTailCalls {
		call.Flags |= ir.NoTail
	}
	if !sig.attrs.Equal(ir.Attributes{}) {
		call.SetCallAttrs(sig.attrs)
	}
	return call
}

func (f *function) receiveResult(sig *signature, call *ir.Value, into *place) value {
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

// callImplicitly makes a call that the program has not written.
func (f *function) callImplicitly(sig *signature, callee *ir.Value, args []value) value {
	into := f.resultPlace(sig, nil)
	return f.receiveResult(sig, f.emitCall(sig, callee, args, into), into)
}

// alignedCopy returns an address with the given alignment that holds v.
func (f *function) alignedCopy(v value, t *types.Type, align int64) *ir.Value {
	if t.IsRecord() && v.align >= align {
		return v.scalar
	}
	return f.freshCopy(v, t, align)
}

func (f *function) freshCopy(v value, t *types.Type, align int64) *ir.Value {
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
	return f.callImplicitly(sig, f.runtime(name, sig), values)
}

var runtimeKinds = map[*ir.Type]types.Kind{
	ir.I32: types.Int, ir.I64: types.Long, ir.Ptr: types.Nullptr,
	ir.Float: types.Float, ir.Double: types.Double, ir.X86FP80: types.LongDouble, ir.FP128: types.Float128,
}

// partType returns the type by which a register's worth of p is accessed: the
// last one may be wider than what is left of the object.
func partType(p place, part abi.Part) *ir.Type {
	if left := p.typ.Size() - part.Offset; part.Type.StoreSize() > left {
		return ir.Int(8 * int(left))
	}
	return part.Type
}

// loadParts appends the registers that carry the object at p.
func (f *function) loadParts(list []*ir.Value, p place, parts []abi.Part) []*ir.Value {
	for _, part := range parts {
		at := f.part(p, p.typ, part.Offset)
		v := f.b.Load(partType(p, part), at.addr, at.align)
		if v.Type != part.Type {
			v = f.b.Cast(ir.OpBitcast, f.b.Cast(ir.OpZExt, v, ir.Int(part.Type.Bits)), part.Type)
		}
		list = append(list, v)
	}
	return list
}

func (f *function) storeParts(p place, parts []abi.Part, values []*ir.Value) {
	for i, part := range parts {
		at := f.part(p, p.typ, part.Offset)
		v := values[i]
		if t := partType(p, part); t != v.Type {
			v = f.b.Cast(ir.OpTrunc, f.b.Cast(ir.OpBitcast, v, ir.Int(v.Type.Bits)), t)
		}
		f.b.Store(v, at.addr, at.align)
	}
}
