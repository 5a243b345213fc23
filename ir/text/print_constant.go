package text

import (
	"fmt"
	"math"
	"strconv"

	"gocc/ir"
	"gocc/ir/internal/lexical"
)

func (p *printer) typ(t *ir.Type) *printer {
	switch t {
	case ir.Ptr:
		return p.str("ptr")
	case ir.I32:
		return p.str("i32")
	case ir.I64:
		return p.str("i64")
	}
	text, ok := p.types[t]
	if !ok {
		if p.types == nil {
			p.types, p.structNames = map[*ir.Type]string{}, nameSet{}
		}
		text = p.capture(func() { p.spellType(t) })
		p.types[t] = text
	}
	return p.str(text)
}

func (p *printer) spellType(t *ir.Type) {
	switch {
	case t.Kind == ir.VectorKind:
		p.str("<").int(int64(t.Len)).str(" x ").typ(t.Elem).str(">")
	case t.Kind == ir.ArrayKind:
		p.str("[").int(int64(t.Len)).str(" x ").typ(t.Elem).str("]")
	case t.Kind == ir.FuncKind:
		p.typ(t.Result).str(" (")
		for i, param := range t.Params {
			p.comma(i).typ(param)
		}
		if t.Variadic {
			p.comma(len(t.Params)).str("...")
		}
		p.str(")")
	case t.Kind != ir.StructKind:
		p.str(t.String())
	case t.Name == "":
		p.structBody(t)
	default:
		p.structs = append(p.structs, t)
		p.name("%", p.structNames.claim(t.Name))
	}
}

func (p *printer) structBody(t *ir.Type) { p.fields(t, func(i int) { p.typ(t.Fields[i]) }) }

// fields prints the braces of a struct type or constant around its members.
func (p *printer) fields(t *ir.Type, member func(i int)) {
	if t.Packed {
		p.str("<")
		defer p.str(">")
	}
	if len(t.Fields) == 0 {
		p.str("{}")
		return
	}
	p.str("{ ")
	for i := range t.Fields {
		p.comma(i)
		member(i)
	}
	p.str(" }")
}

func (p *printer) typed(v *ir.Value) *printer { return p.typ(v.Type).str(" ").operand(v) }

func (p *printer) block(b *ir.Block) *printer {
	p.out = appendLocal(p.out, nameAt(p.names.blocks, b.ID))
	return p
}

func (p *printer) operand(v *ir.Value) *printer {
	if v.IsConst() {
		p.constant(v)
	} else if v.IsErased() {
		p.str("<erased>")
	} else {
		p.out = appendLocal(p.out, nameAt(p.names.values, v.ID))
	}
	return p
}

func (p *printer) constant(v *ir.Value) {
	switch v.Op {
	case ir.OpConstInt:
		p.integer(v)
	case ir.OpConstFloat:
		p.float(v)
	case ir.OpConstVector:
		p.vector(v)
	case ir.OpConstAggregate, ir.OpConstData:
		p.aggregate(v)
	case ir.OpGlobal:
		p.name("@", v.Global().Name())
	case ir.OpBlockAddress:
		p.blockAddress(v.AddressedBlock())
	case ir.OpAddress:
		p.address(v)
	case ir.OpAddressDiff:
		p.difference(v)
	case ir.OpInlineAsm:
		asm := v.InlineAsm()
		p.str("asm ")
		if asm.SideEffect {
			p.str("sideeffect ")
		}
		if asm.AlignStack {
			p.str("alignstack ")
		}
		if asm.IntelSyntax {
			p.str("inteldialect ")
		}
		p.quoted(asm.Template).str(", ").quoted(asm.Constraints)
	default:
		p.str(v.Op.String())
	}
}

func (p *printer) integer(v *ir.Value) {
	switch {
	case v.Type == ir.I1:
		p.str(strconv.FormatBool(v.IsOne()))
	case v.Type == ir.Ptr && v.IsZero():
		p.str("null")
	case v.Type == ir.Ptr:
		p.str("inttoptr (i64 ").int(v.Int()).str(" to ptr)")
	case v.Type.Bits > 64:
		p.str(v.BigInt().String())
	default:
		p.int(v.Int())
	}
}

// float prints a short decimal if that is exact, as LLVM does, and otherwise the
// bits. A float is written as the double of the same value.
func (p *printer) float(v *ir.Value) {
	lo, hi := v.FloatBits()
	switch v.Type {
	case ir.Half:
		p.out = fmt.Appendf(p.out, "0xH%04X", lo)
		return
	case ir.X86FP80:
		p.out = fmt.Appendf(p.out, "0xK%04X%016X", hi, lo)
		return
	case ir.FP128:
		p.out = fmt.Appendf(p.out, "0xL%016X%016X", lo, hi)
		return
	case ir.Float:
		lo = lexical.WidenFloat(uint32(lo))
	}
	x := math.Float64frombits(lo)
	decimal := strconv.FormatFloat(x, 'e', 6, 64)
	if back, _ := strconv.ParseFloat(decimal, 64); back == x && !math.IsInf(x, 0) {
		p.str(decimal)
	} else {
		p.out = fmt.Appendf(p.out, "0x%016X", lo)
	}
}

func (p *printer) vector(v *ir.Value) {
	switch lane := v.Splat(); {
	case v.IsZero():
		p.str("zeroinitializer")
	case lane.Op == ir.OpConstInt && lane.Type != ir.Ptr || lane.Op == ir.OpConstFloat:
		p.str("splat (").typed(lane).str(")")
	default:
		p.str("<").members(v).str(">")
	}
}

func (p *printer) members(v *ir.Value) *printer {
	for i := range v.Type.Len {
		p.comma(i).typed(v.Member(i))
	}
	return p
}

func (p *printer) aggregate(v *ir.Value) {
	switch {
	case v.Type.Kind == ir.StructKind:
		p.fields(v.Type, func(i int) { p.typed(v.Member(i)) })
	case v.Op == ir.OpConstData && v.Type.Elem == ir.I8:
		p.out = lexical.AppendQuoted(append(p.out, 'c'), v.Data())
	default:
		p.str("[").members(v).str("]")
	}
}

func (p *printer) blockAddress(b *ir.Block) {
	if b.IsErased() {
		p.str("inttoptr (i64 1 to ptr)") // not null, and no place to go
		return
	}
	names := p.foreignNames[b.Func]
	if names == nil {
		names = NamesOf(b.Func)
		if p.foreignNames == nil {
			p.foreignNames = map[*ir.Func]*Names{}
		}
		p.foreignNames[b.Func] = names
	}
	p.name("blockaddress(@", b.Func.Name()).str(", ").str(names.Block(b)).str(")")
}

func (p *printer) address(v *ir.Value) {
	if v.Type == ir.Ptr {
		p.str("getelementptr (i8, ").typed(v.Arg(0)).str(", i64 ").int(v.Offset()).str(")")
	} else {
		p.str("ptrtoint (").typed(ir.ConstAddress(ir.Ptr, v, 0)).str(" to ").typ(v.Type).str(")")
	}
}

func (p *printer) difference(v *ir.Value) {
	if v.Type != ir.I64 {
		p.str("trunc (").typed(ir.ConstAddressDiff(ir.I64, v.Arg(0), v.Arg(1))).str(" to ").typ(v.Type).str(")")
		return
	}
	p.str("sub (i64 ptrtoint (").typed(v.Arg(0)).str(" to i64), i64 ptrtoint (").typed(v.Arg(1)).str(" to i64))")
}
