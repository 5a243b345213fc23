package x86

import (
	"strings"

	"gocc/codegen/internal/legalize"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
	"gocc/mir"
)

// x86-lower-intrinsics replaces each of LLVM's x86 intrinsics by its instruction, or by plain IR:
//
//	%r = call @llvm.x86.avx512.mask.cvtps2dq.512(%a, %old, %k, 4)   =>   select (bitcast %k), (ZRINTPS2DQ %a), %old
//
// It also takes the masked accesses that the machine has. It runs before legalization, which deals with the plain IR.
type intrinsicsPass struct {
	pass.Required
	pass.Parallel
	target *Target
}

func (intrinsicsPass) Name() string { return "x86-lower-intrinsics" }

func (p intrinsicsPass) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	var work []*ir.Value
	for v := range f.Instrs() {
		if v.Op.IsNamed() || v.Op.IsMaskedAccess() || v.Op == ir.OpFPExt && v.Arg(0).Type.Elem == ir.Half {
			work = append(work, v)
		}
	}
	for _, v := range work {
		c := &intrinsicCall{vectorLowering: vectorLowering{new(legalize.Builder), p.target.For(f)}, call: v, args: v.AppendArgs(nil)}
		c.SetBefore(v)
		if result := c.lower(); result != nil {
			v.Replace(result)
		}
	}
	return pass.PreserveIf(len(work) > 0, analysis.CFG)
}

// An intrinsicCall is one intrinsic that is being replaced.
type intrinsicCall struct {
	vectorLowering
	call *ir.Value
	args []*ir.Value
	// stem is the name without what its types say: the extension, the size, and the dots.
	stem string
	// lanes is the last part of the stem, if that may name a type of lane.
	lanes string
	// zeroes says that the lanes which a mask leaves out become zero.
	zeroes bool
}

// lower returns what replaces the call, which for one with no result is any value; or nil if it is to stay.
func (c *intrinsicCall) lower() *ir.Value {
	switch {
	case c.call.Op == ir.OpFPExt:
		return c.fromHalves()
	case c.call.Op.IsMaskedAccess():
		return c.maskedAccess()
	}
	c.parseName()
	for _, stem := range [...]string{c.stem + c.lanes, c.stem + scalarSuffix(c.lanes), c.stem} {
		if row, ok := intrinsicRows()[stem]; ok {
			c.stem = stem
			return row.lower(c, row)
		}
	}
	c.fail("is not supported")
	return nil
}

func (c *intrinsicCall) fail(why string) {
	pass.Fail(c.call.Loc, "the intrinsic '%s' in %s %s", c.call.IntrinsicName(), c.call.Block().Func.Name(), why)
}

// parseName takes a name such as llvm.x86.avx512.mask.range.ps.512 apart.
func (c *intrinsicCall) parseName() {
	const (
		prefixes  = "llvm x86 mmx sse sse2 sse3 ssse3 sse41 sse42 avx avx2 avx512 aesni bmi fma masked mask maskz"
		laneNames = "b w d q ps pd ss sd qi hi si di sf df f32 f64"
	)
	parts := strings.Split(c.call.IntrinsicName(), ".")
	for len(parts) > 1 && hasWord(prefixes, parts[0]) {
		c.zeroes = parts[0] == "maskz"
		parts = parts[1:]
	}
	last := func() string { return parts[len(parts)-1] }
	isSize := func(part string) bool { return strings.IndexAny(strings.TrimPrefix(part, "v"), "0123456789") == 0 }
	for len(parts) > 1 && (isSize(last()) || last() == "round") {
		parts = parts[:len(parts)-1]
	}
	if len(parts) > 1 && hasWord(laneNames, last()) {
		c.lanes = last()
		parts = parts[:len(parts)-1]
	}
	c.stem = strings.Join(parts, "")
}

// scalarSuffix returns the ending of the rows for the intrinsics that work on one lane.
func scalarSuffix(lanes string) string {
	if hasWord("ss sd f32 f64", lanes) {
		return "1"
	}
	return ""
}

// arg returns operand i. IR from a file may lack it.
func (c *intrinsicCall) arg(i int) *ir.Value {
	if i >= len(c.args) {
		c.fail("has too few operands")
	}
	return c.args[i]
}

func (c *intrinsicCall) constant(i int) int {
	if c.arg(i).Op != ir.OpConstInt {
		c.fail("needs a constant operand")
	}
	return int(c.arg(i).Uint())
}

// emit returns the instruction op at a width. It has an effect if the call has.
func (c *intrinsicCall) emit(op mir.Opcode, width uint8, t *ir.Type, inputs ...*ir.Value) *ir.Value {
	if !c.has(op, width) {
		c.fail("needs target features that the function lacks")
	}
	c.checkInputs(op, inputs)
	result := c.exactly(op, width, t, inputs...)
	if !c.call.Op.IsPure() {
		result.Op = ir.OpTargetAccess
	}
	return result
}

// checkInputs holds the inputs to the row of op, so that a wrong declaration in a file is an error and no crash.
func (c *intrinsicCall) checkInputs(op mir.Opcode, inputs []*ir.Value) {
	for _, d := range instructions[op].Operands {
		if d.Role == mir.Def && d.Kinds&mir.Register != 0 {
			continue
		}
		switch {
		case len(inputs) == 0 || inputs[0] == nil || !c.Types().IsLegal(inputs[0].Type):
			c.fail("has operands of the wrong types")
		case d.Kinds == mir.Immediate && inputs[0].Op != ir.OpConstInt:
			c.fail("needs a constant operand")
		}
		inputs = inputs[1:]
	}
}

// An intrinsicRow says how the intrinsics with one stem become an instruction.
type intrinsicRow struct {
	lower func(*intrinsicCall, intrinsicRow) *ir.Value
	op    mir.Opcode
	// layout has a character for each of LLVM's operands, of which the last may be absent:
	//
	//	1 to 5   the place among the instruction's inputs
	//	k, s     a mask, and the lanes to yield where that does not hold; without s, those of the first operand
	//	r        a rounding mode
	//	-        one that the instruction does not take
	layout string
	// widthFrom is the operand whose lanes give the width, or resultWidth.
	widthFrom int
	cond      mir.Cond
}

const resultWidth = -1

// roundAsUsual is the rounding operand that asks for nothing special.
const roundAsUsual = 4

// operands are those of an intrinsic, sorted by a layout.
type operands struct {
	inputs               []*ir.Value
	mask, kept, rounding *ir.Value
}

func (c *intrinsicCall) sort(layout string) (o operands) {
	if len(c.args) > len(layout) {
		c.fail("has too many operands")
	}
	for i, arg := range c.args {
		switch role := layout[i]; role {
		case 'k':
			o.mask = arg
		case 's':
			o.kept = arg
		case 'r':
			if c.constant(i) != roundAsUsual {
				o.rounding = arg
			}
		case '-':
		default:
			place := int(role - '1')
			o.inputs = append(o.inputs, make([]*ir.Value, max(place+1-len(o.inputs), 0))...)
			o.inputs[place] = arg
		}
	}
	switch {
	case c.zeroes:
		o.kept = ir.Zero(c.call.Type)
	case o.kept == nil && o.mask != nil:
		o.kept = c.args[0]
	}
	return o
}

func (c *intrinsicCall) width(row intrinsicRow) uint8 {
	if row.widthFrom == resultWidth {
		return laneOf(c.call.Type)
	}
	if len(c.args) == 0 {
		return sizeOf(c.call.Type)
	}
	return laneOf(c.arg(row.widthFrom).Type)
}

// size returns that of the widest register among the operands and the result.
func (c *intrinsicCall) size() uint8 {
	size := max(sizeOf(c.call.Type), xmmBytes)
	for _, arg := range c.args {
		size = max(size, sizeOf(arg.Type))
	}
	return size
}

// emitRounded emits op, in the form that takes a rounding mode if there is one.
func (c *intrinsicCall) emitRounded(op mir.Opcode, width uint8, t *ir.Type, o operands) *ir.Value {
	if o.rounding == nil {
		return c.emit(op, width, t, o.inputs...)
	}
	return c.emit(encodings[c.encoded(op)].rounded, width, t, append(o.inputs, o.rounding)...)
}

// packed lowers an intrinsic that is one instruction on whole registers, or on integers.
func (c *intrinsicCall) packed(row intrinsicRow) *ir.Value {
	o, t := c.sort(row.layout), c.call.Type
	result := c.emitRounded(forSize(row.op, c.size()), c.width(row), t, o)
	if o.mask == nil {
		return result
	}
	// A result with more lanes than the operand has zeros in those, whatever the mask.
	bits := c.Resize(o.mask, ir.Int(t.Len), false)
	bits = c.Binary(ir.OpOr, 0, bits, ir.ConstInt(bits.Type, -1<<min(o.inputs[0].Type.Len, t.Len)))
	if bits.IsAllOnes() {
		return result
	}
	return c.Select(c.Cast(ir.OpBitcast, bits, t.WithScalar(ir.I1)), result, o.kept)
}

func (c *intrinsicCall) firstLane(v *ir.Value) *ir.Value {
	if v == nil || !v.Type.IsVector() {
		return v
	}
	return c.ExtractElement(v, ir.ConstInt(ir.I64, 0))
}

// scalar lowers an intrinsic that works on the first lanes, and takes the others from its first operand.
func (c *intrinsicCall) scalar(row intrinsicRow) *ir.Value {
	o, t := c.sort(row.layout), c.call.Type
	o.inputs = mapParts(o.inputs, c.firstLane)
	result := c.emitRounded(row.op, c.width(row), t.Scalar(), o)
	if o.mask != nil && !o.mask.IsAllOnes() {
		result = c.Select(c.Cast(ir.OpTrunc, o.mask, ir.I1), result, c.firstLane(o.kept))
	}
	if !t.IsVector() {
		return result
	}
	return c.InsertElement(c.args[0], result, ir.ConstInt(ir.I64, 0))
}

// flag lowers an intrinsic that yields whether a condition holds after its instruction.
func (c *intrinsicCall) flag(row intrinsicRow) *ir.Value {
	inputs := append(c.sort(row.layout).inputs, immediate(int(row.cond)))
	return c.Cast(ir.OpZExt, c.emit(forSize(row.op, c.size()), c.width(row), ir.I1, inputs...), c.call.Type)
}

// fromHalves converts a vector of half to floats where the machine can.
func (c *intrinsicCall) fromHalves() *ir.Value {
	t, x := c.call.Type, c.args[0]
	if t.Elem != ir.Float || !c.Types().IsLegal(t) || !c.hasFor(FROMHALVES, t) {
		return nil
	}
	return c.instr(FROMHALVES, 4, t, c.fill(c.Cast(ir.OpBitcast, x, x.Type.WithScalar(ir.I16))))
}

// fill returns x with spare lanes, if it is shorter than the narrowest register.
func (c *intrinsicCall) fill(x *ir.Value) *ir.Value {
	return c.resized(x, max(x.Type.Len, 8*xmmBytes/x.Type.Elem.Bits), ir.Poison(x.Type))
}

// resized returns n lanes: those of x, as far as they go, and then those of more.
func (c *intrinsicCall) resized(x *ir.Value, n int, more *ir.Value) *ir.Value {
	if n == x.Type.Len {
		return x
	}
	lanes := make([]int, n)
	for i := range lanes {
		switch {
		case i < x.Type.Len:
			lanes[i] = i
		case more.IsUndefined():
			lanes[i] = -1
		default:
			lanes[i] = x.Type.Len + i%x.Type.Len
		}
	}
	return c.Shuffle(x, more, lanes)
}

// maskBits returns a mask as an integer that selection can put in a mask register.
func (c *intrinsicCall) maskBits(mask *ir.Value) *ir.Value {
	if !mask.Type.IsVector() {
		return mask
	}
	n := max(mask.Type.Len, 8)
	return c.Cast(ir.OpBitcast, c.resized(mask, n, ir.Poison(mask.Type)), ir.Int(n))
}
