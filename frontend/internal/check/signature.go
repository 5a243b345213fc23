package check

import (
	"slices"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// This file applies the attributes that are part of a function type. A declarator
// may derive several such types, and where an attribute stands decides between them:
//
//	MS int (*get(void))(int);   get itself has the convention
//	int (MS *get(void))(int);   the function that it returns has

func isOfFunctionType(attr ast.Attribute) bool {
	return attr.Name == "noreturn" || attr.Name == "alloc_size" || attr.Name == "nocf_check" || slices.Contains(types.ConventionNames, attr.Name)
}

// targetStep returns the index of the function derivation that attr is on, or len(steps) if that is within base.
func targetStep(attr ast.Attribute, steps []ast.Derivation, base *types.Type) int {
	isFunction := func(step ast.Derivation) bool { return step.Kind == types.Func }
	if i := slices.IndexFunc(steps[attr.Step:], isFunction); i >= 0 {
		return attr.Step + i
	}
	if functionIn(base) == nil { // as in void *MS f(void)
		for i, step := range slices.Backward(steps[:attr.Step]) {
			if isFunction(step) {
				return i
			}
		}
	}
	return len(steps)
}

// applySignatureAttributes applies to t, which d.Steps[step:] have derived, the attributes that are on it.
func (c *Checker) applySignatureAttributes(t *types.Type, step int, specs *ast.Specifiers, d *ast.Declarator) *types.Type {
	for attr := range each([][]ast.Attribute{specs.Attrs, d.Attrs}) {
		switch {
		case !isOfFunctionType(attr) || targetStep(attr, d.Steps, specs.Type) != step:
		case attr.Name == "noreturn" && step == 0 && t.Kind == types.Func && specs.Storage != token.Typedef:
			// A function itself has a flag, which its address does not carry.
		default:
			t = withSignature(t, func(result *types.Type, sig *types.Signature) { c.applyToSignature(result, sig, attr) })
		}
	}
	return t
}

// dropInnerAttributes leaves d only those attributes that say something of what it declares.
func dropInnerAttributes(d *ast.Declarator, base *types.Type) {
	d.Attrs = slices.DeleteFunc(d.Attrs, func(attr ast.Attribute) bool {
		return attr.Step > 0 && isOfFunctionType(attr) && targetStep(attr, d.Steps, base) > 0
	})
}

// withSignature returns t with a change to the function type that it is, or that its pointers and arrays lead to.
func withSignature(t *types.Type, change func(result *types.Type, sig *types.Signature)) *types.Type {
	switch {
	case functionIn(innermostPointer(t)) == nil:
		return t
	case t.Kind == types.Pointer:
		return withSignature(t.Elem, change).Pointer().Qualified(t.Quals)
	case t.Extent != nil:
		return types.VariableArrayOf(withSignature(t.Elem, change), t.Extent)
	case t.Kind == types.Array:
		return types.ArrayOf(withSignature(t.Elem, change), t.Len)
	}
	sig := *t.Sig
	change(t.Elem, &sig)
	return types.FuncOf(t.Elem, &sig)
}

// innermostPointer takes arrays off t, and all its pointers but the last.
func innermostPointer(t *types.Type) *types.Type {
	t = t.Innermost()
	for t.Kind == types.Pointer && t.Elem.Innermost().Kind == types.Pointer {
		t = t.Elem.Innermost()
	}
	return t
}

func withConvention(t *types.Type, convention ir.Convention) *types.Type {
	if t.Sig.Convention == convention {
		return t
	}
	return withSignature(t, func(_ *types.Type, sig *types.Signature) { sig.Convention = convention })
}

func (c *Checker) applyToSignature(result *types.Type, sig *types.Signature, attr ast.Attribute) {
	switch attr.Name {
	case "noreturn":
		sig.NoReturn = true
	case "nocf_check":
		sig.NoCFCheck = true
	case "alloc_size":
		sig.AllocSize = c.sizeParameters(result, sig, attr)
	default:
		convention := ir.Convention(slices.Index(types.ConventionNames, attr.Name))
		if sig.Convention != ir.CConvention && sig.Convention != convention {
			c.rep.Errorf(attr.Pos, "'%s' and '%s' attributes are not compatible", attr.Name, types.ConventionNames[sig.Convention])
		}
		sig.Convention = convention
	}
}

// sizeParameters returns the numbers of the parameters that an alloc_size attribute names, or zeros.
func (c *Checker) sizeParameters(result *types.Type, sig *types.Signature, attr ast.Attribute) (numbers [2]int) {
	if len(attr.Args) == 0 || len(attr.Args) > len(numbers) {
		c.rep.Errorf(attr.Pos, "'alloc_size' attribute takes one or two arguments")
		return [2]int{}
	}
	if result.Kind != types.Pointer || !sig.Prototype {
		c.misplaced(attr, "a function that has no prototype or returns no pointer")
		return [2]int{}
	}
	for i, arg := range attr.Args {
		n, ok := c.smallConstant(arg, "parameter number")
		if !ok {
			return [2]int{}
		}
		if n < 1 || n > int64(len(sig.Params)) || !sig.Params[n-1].IsInteger() || sig.Params[n-1].Size() > 8 {
			c.reject(arg, "'alloc_size' argument is not the number of an integer parameter")
			return [2]int{}
		}
		numbers[i] = int(n)
	}
	return numbers
}
