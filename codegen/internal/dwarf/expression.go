package dwarf

import (
	"encoding/binary"
	"slices"

	"gocc/codegen/internal/variables"
	"gocc/ir"
	"gocc/mir"
)

// The operations of DWARF 5 2.5 and 2.6.
const (
	opAddr           = 0x03
	opDeref          = 0x06
	opConst8u        = 0x0e
	opConsts         = 0x11
	opPlusUconst     = 0x23
	opReg0           = 0x50
	opBreg0          = 0x70
	opRegx           = 0x90
	opFbreg          = 0x91
	opPiece          = 0x93
	opFormTLSAddress = 0x9b
	opCallFrameCFA   = 0x9c
	opStackValue     = 0x9f
	opEntryValue     = 0xa3
)

// arithmetic and comparisons give the operation for each term of a formula.
var (
	arithmetic = [1 << 8]byte{
		ir.OpAnd: 0x1a, ir.OpSub: 0x1c, ir.OpMul: 0x1e, ir.OpOr: 0x21, ir.OpAdd: 0x22, ir.OpShl: 0x24, ir.OpLShr: 0x25, ir.OpAShr: 0x26, ir.OpXor: 0x27,
	}
	comparisons = [...]byte{ir.EQ: 0x29, ir.SGE: 0x2a, ir.SGT: 0x2b, ir.SLE: 0x2c, ir.SLT: 0x2d, ir.NE: 0x2e}
)

// An expression is DWARF's code for a location or a value. An empty one is optimized out.
type expression struct {
	code []byte
	// addresses are the operations that push a symbol's address. They go into the code once it is known how.
	addresses []addressUse
}

type addressUse struct {
	at     int
	symbol string
}

func (e *expression) equal(other *expression) bool {
	return slices.Equal(e.code, other.code) && slices.Equal(e.addresses, other.addresses)
}

func (e *expression) clone() *expression {
	return &expression{slices.Clone(e.code), slices.Clone(e.addresses)}
}

func (e *expression) isEmpty() bool { return len(e.code) == 0 && len(e.addresses) == 0 }

func (e *expression) op(ops ...byte) { e.code = append(e.code, ops...) }

func (e *expression) signed(op byte, n int64) { e.code = appendSigned(append(e.code, op), n) }

func (e *expression) unsigned(op byte, n int64) {
	e.code = binary.AppendUvarint(append(e.code, op), uint64(n))
}

func (e *expression) address(symbol string, offset int64) {
	e.addresses = append(e.addresses, addressUse{len(e.code), symbol})
	if offset != 0 {
		e.unsigned(opPlusUconst, offset)
	}
}

// attempt keeps what write appends only if it reports success.
func (e *expression) attempt(write func() bool) bool {
	code, addresses := len(e.code), len(e.addresses)
	if write() {
		return true
	}
	e.code, e.addresses = e.code[:code], e.addresses[:addresses]
	return false
}

// A describer writes the expressions of one function.
type describer struct {
	expression
	unit *Unit
	f    *mir.Func
	// The table and the places are nil if all the variables stay in memory.
	table  *variables.Table
	places *variables.Places
	// hasSpace says, by the negative of a slot's reference, that the frame has room for it.
	hasSpace []bool
	// taken has the expressions so far that name no symbol, by their code. A few registers and slots make up most of them.
	taken map[string]*expression
}

// take returns what has been written, which must not be changed, and starts anew.
func (d *describer) take() *expression {
	defer d.reset()
	if len(d.addresses) > 0 {
		return d.clone()
	}
	written := d.taken[string(d.code)]
	if written == nil {
		written = d.clone()
		d.taken[string(d.code)] = written
	}
	return written
}

func (d *describer) reset() { d.code, d.addresses = d.code[:0], d.addresses[:0] }

// generalRegisters is how many of DWARF's register numbers hold integers.
const generalRegisters = 16

func (d *describer) register(r mir.Reg) bool {
	const shortForms = 32
	switch n := d.unit.target.Register(r); {
	case n < 0:
		return false
	case n < shortForms:
		d.op(opReg0 + byte(n))
	default:
		d.unsigned(opRegx, int64(n))
	}
	return true
}

// slotAddress counts from the frame base where it can, which holds in the prologue and the epilogues too.
func (d *describer) slotAddress(ref mir.Ref, offset int64) {
	slot := d.f.Slot(ref)
	if fromBase, ok := d.unit.target.FrameOffset(d.f, slot); ok {
		d.signed(opFbreg, fromBase+offset)
	} else {
		d.signed(opBreg0+byte(d.unit.target.Register(slot.Base)), slot.Offset+offset)
	}
}

// location writes where the result of a formula is, or what it is, and reports whether that is known.
func (d *describer) location(formula ir.Formula) bool {
	const widestRegister = 16 // wider ones have no number of their own
	if v := formula[0].Value; len(formula) == 1 && !v.IsConst() {
		switch place := d.places.Find(v); {
		case place.Slot != 0:
			d.slotAddress(place.Slot, 0)
			return true
		case place.Reg != mir.NoReg:
			return v.Type.Size() <= widestRegister && d.register(place.Reg)
		}
	}
	// A debugger can compute what the registers have now, but may fail to learn what they had on entry.
	for _, sinceEntry := range [...]bool{false, true} {
		if d.attempt(func() bool { return d.formula(formula, 0, sinceEntry) }) {
			d.op(opStackValue)
			return true
		}
	}
	return false
}

func (d *describer) formula(formula ir.Formula, depth int, sinceEntry bool) bool {
	for _, term := range formula {
		switch {
		case term.Value == nil && term.Op == ir.OpICmp:
			d.op(comparisons[term.Pred])
		case term.Value == nil:
			d.op(arithmetic[term.Op])
		case !d.value(term.Value, depth, sinceEntry):
			return false
		}
	}
	return formula != nil
}

// value pushes v.
func (d *describer) value(v *ir.Value, depth int, sinceEntry bool) bool {
	switch {
	case v.Type.Size() > 8:
		return false
	case v.IsConst():
		return d.constant(v)
	case d.hasSpace[-d.table.SlotAt(v)]:
		d.slotAddress(d.table.SlotAt(v), 0)
		return true
	case d.contents(d.places.Find(v)):
		return true
	case v.Op == ir.OpParam:
		return sinceEntry && d.entryValue(v)
	}
	return depth < variables.MaxDepth && d.formula(d.table.Definition(v), depth+1, sinceEntry)
}

// contents pushes what is in a place.
func (d *describer) contents(place variables.Place) bool {
	if place.Slot != 0 {
		d.slotAddress(place.Slot, 0)
		d.op(opDeref)
		return true
	}
	n := d.unit.target.Register(place.Reg)
	if n < 0 || n >= generalRegisters {
		return false
	}
	d.signed(opBreg0+byte(n), 0)
	return true
}

// entryValue pushes a parameter as the caller passed it, which a debugger learns from the call site.
func (d *describer) entryValue(param *ir.Value) bool {
	n := d.unit.target.Register(d.table.Arrival(param))
	if n < 0 || n >= generalRegisters || !d.unit.describesCalls() {
		return false
	}
	d.op(opEntryValue, 1, opReg0+byte(n))
	return true
}

func (d *describer) constant(c *ir.Value) bool {
	if c.Op == ir.OpConstFloat {
		c = ir.FoldOp(ir.OpBitcast, ir.Int(c.Type.Bits), c)
	}
	if c.Op == ir.OpConstInt {
		d.signed(opConsts, c.Int())
		return true
	}
	// Debug information must not be what makes the linker look for a symbol.
	g, offset := c.SymbolOffset()
	if g == nil || !d.unit.defined[g] {
		return false
	}
	d.address(d.unit.target.Symbol(g), offset)
	return true
}
