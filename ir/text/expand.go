package text

import (
	"slices"

	"gocc/ir"
)

// An intrinsic that has no opcode is read as plain instructions, or as a call of the C library.
// So it folds and combines like any other code, and no pass needs to know it.

// An expansion builds what stands for one call of such an intrinsic.
type expansion struct {
	*ir.Builder
	r     *reader
	name  string // without "llvm." and the types
	args  []*ir.Value
	t     *ir.Type // of the result
	flags ir.Flags
}

// expanders return the value that stands for the call, or nil if its types do not suit it.
var expanders = map[string]struct {
	operands int
	expand   func(*expansion) *ir.Value
}{
	"annotation":              {4, (*expansion).firstOperand},
	"launder.invariant.group": {1, (*expansion).firstOperand},
	"ptr.annotation":          {5, (*expansion).firstOperand},
	"strip.invariant.group":   {1, (*expansion).firstOperand},
	"threadlocal.address":     {1, (*expansion).firstOperand},
	"invariant.start":         {2, func(e *expansion) *ir.Value { return e.r.identity(ir.Poison(e.t)) }},
	"ptrmask":                 {2, (*expansion).maskPointer},
	"sshl.sat":                {2, (*expansion).shiftSaturating},
	"ushl.sat":                {2, (*expansion).shiftSaturating},

	"arithmetic.fence":  {1, (*expansion).fence},
	"canonicalize":      {1, (*expansion).canonicalize},
	"convert.from.fp16": {1, (*expansion).fromHalfBits},
	"convert.to.fp16":   {1, (*expansion).toHalfBits},
	"fptosi.sat":        {1, (*expansion).convertSaturating},
	"fptoui.sat":        {1, (*expansion).convertSaturating},
	"maximum":           {2, (*expansion).extreme},
	"maximumnum":        {2, (*expansion).extreme},
	"minimum":           {2, (*expansion).extreme},
	"minimumnum":        {2, (*expansion).extreme},
	"frexp":             {1, (*expansion).mathPair},
	"modf":              {1, (*expansion).mathPair},
	"sincos":            {1, (*expansion).mathPair},

	"experimental.cttz.elts":                  {2, (*expansion).firstSetLane},
	"experimental.vector.extract.last.active": {3, (*expansion).lastActiveLane},
	"experimental.vector.reverse":             {1, (*expansion).reverse},
	"get.active.lane.mask":                    {2, (*expansion).activeLanes},
	"vector.reduce.fmax":                      {1, (*expansion).extremeLane},
	"vector.reduce.fmaximum":                  {1, (*expansion).extremeLane},
	"vector.reduce.fmin":                      {1, (*expansion).extremeLane},
	"vector.reduce.fminimum":                  {1, (*expansion).extremeLane},
	"vector.reverse":                          {1, (*expansion).reverse},

	"addressofreturnaddress": {0, func(e *expansion) *ir.Value { return e.aboveFramePointer(1) }},
	"eh.dwarf.cfa":           {1, func(e *expansion) *ir.Value { return e.aboveFramePointer(2) }},
	"eh.sjlj.longjmp":        {1, (*expansion).longJump},
	"eh.sjlj.setjmp":         {1, (*expansion).setJump},
	"eh.unwind.init":         {0, (*expansion).saveRegisters},
	"flt.rounds":             {0, (*expansion).roundingMode},
	"get.rounding":           {0, (*expansion).roundingMode},
	"readcyclecounter":       {0, func(e *expansion) *ir.Value { return e.NamedIntrinsic("llvm.x86.rdtsc", ir.I64) }},
	"readsteadycounter":      {0, func(e *expansion) *ir.Value { return e.r.identity(ir.Zero(ir.I64)) }}, // which says that there is none
	"set.rounding":           {1, (*expansion).setRoundingMode},
	"stackaddress":           {0, func(e *expansion) *ir.Value { return e.assembly(ir.Ptr, "movq %rsp, $0", "=r") }},
	"sideeffect":             {0, func(e *expansion) *ir.Value { return e.assembly(ir.Void, "", "") }},
	"thread.pointer":         {0, func(e *expansion) *ir.Value { return e.assembly(ir.Ptr, "movq %fs:0, $0", "=r") }},
	"ubsantrap":              {1, func(e *expansion) *ir.Value { return e.Emit(ir.OpTrap, 0, ir.Void) }},
}

// maxExpandedLanes keeps one line of input from becoming a great many instructions.
const maxExpandedLanes = 1024

// expand returns what stands for the call, or nil if gocc has nothing for it.
func (e *expansion) expand() *ir.Value {
	isTooLong := func(arg *ir.Value) bool { return arg.Type.Len > maxExpandedLanes }
	if e.t.Len > maxExpandedLanes || slices.ContainsFunc(e.args, isTooLong) {
		return nil
	}
	var v *ir.Value
	if row, ok := expanders[e.name]; ok && len(e.args) == row.operands {
		v = row.expand(e)
	} else if slices.Contains(mathFunctions, e.name) && len(e.args) > 0 {
		v = e.math()
	}
	if v == nil || v.Type != e.t {
		return nil
	}
	return v
}

func (e *expansion) firstOperand() *ir.Value { return e.r.identity(e.args[0]) }

// maskPointer subtracts the bits that are to be cleared, so that the result is still based on the pointer.
func (e *expansion) maskPointer() *ir.Value {
	pointer, mask := e.args[0], e.args[1]
	if pointer.Type.Scalar() != ir.Ptr || mask.Type != pointer.Type.WithScalar(ir.I64) {
		return nil
	}
	cleared := e.Binary(ir.OpAnd, 0, e.Cast(ir.OpPtrToInt, pointer, mask.Type), e.Not(mask))
	return e.GEP(0, ir.I8, pointer, e.Binary(ir.OpSub, 0, ir.Zero(mask.Type), cleared))
}

// shiftSaturating finds that bits were lost by shifting back.
func (e *expansion) shiftSaturating() *ir.Value {
	x, n := e.args[0], e.args[1]
	if !x.Type.Scalar().IsInt() {
		return nil
	}
	shifted, back, limit := e.Binary(ir.OpShl, 0, x, n), ir.OpLShr, ir.ConstInt(x.Type, -1)
	if e.name == "sshl.sat" {
		least, most := integerLimits(x.Type.Scalar().Bits, true)
		back, limit = ir.OpAShr, e.Select(e.Cmp(ir.SLT, x, ir.Zero(x.Type)), ir.ConstBigInt(x.Type, least), ir.ConstBigInt(x.Type, most))
	}
	return e.Select(e.Cmp(ir.EQ, e.Binary(back, 0, shifted, n), x), shifted, limit)
}

// slot returns a new stack slot for a value of type t.
func (e *expansion) slot(t *ir.Type) *ir.Value {
	entry := e.Block().Func.Entry()
	b := ir.AtEnd(entry)
	if first := entry.First(); first != nil {
		b.SetBefore(first)
	}
	b.Loc = e.Loc
	return b.Alloca(t, t.Align())
}

func signatureOf(result *ir.Type, args []*ir.Value) *ir.Type {
	types := make([]*ir.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type
	}
	return ir.FuncType(result, types, false)
}
