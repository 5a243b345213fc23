package x86

import (
	"bytes"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"gocc/ir"
)

// data prints a constant, padded to the size of its type.
func (p *printer) data(v *ir.Value) {
	t := v.Type
	switch {
	case v.Op == ir.OpConstZero || v.IsUndefined():
		p.zeros(t.Size())
	case v.Op == ir.OpConstData:
		p.bytes(v.Data())
	case v.Op == ir.OpConstVector && int64(t.Elem.Bits) != 8*t.Elem.Size():
		p.data(packLanes(v))
	case v.Op == ir.OpConstAggregate || v.Op == ir.OpConstVector:
		var end int64
		for i, member := range v.Args() {
			p.zeros(t.Offset(i) - end)
			p.data(member)
			end = t.Offset(i) + member.Type.Size()
		}
		p.zeros(t.Size() - end)
	case v.Op == ir.OpConstInt || v.Op == ir.OpConstFloat:
		var room [16]byte
		p.words(appendScalarBytes(room[:0], v), int(min(t.Size(), 8)))
	default:
		p.text("\t", dataDirective(int(min(t.Size(), 8))))
		p.address(v)
		p.text("\n")
		p.zeros(t.Size() - 8)
	}
}

// packLanes returns the bits of a vector whose lanes are not whole bytes, as an integer of its size.
func packLanes(v *ir.Value) *ir.Value {
	packed := new(big.Int)
	for _, lane := range slices.Backward(v.AppendArgs(nil)) {
		packed.Lsh(packed, uint(lane.Type.Bits))
		if !lane.IsUndefined() {
			packed.Or(packed, ir.FoldOp(ir.OpBitcast, ir.Int(lane.Type.Bits), lane).BigUint())
		}
	}
	return ir.ConstBigInt(ir.Int(int(8*v.Type.Size())), packed)
}

func (p *printer) address(v *ir.Value) {
	switch {
	case v.Op == ir.OpGlobal:
		p.text(symbolName(v.Global()))
	case v.Op == ir.OpBlockAddress && v.AddressedBlock().IsErased():
		p.text("1")
	case v.Op == ir.OpBlockAddress:
		p.text(blockLabel(v.AddressedBlock()))
	case v.Op == ir.OpAddress:
		p.address(v.Arg(0))
		p.offset(v.Offset())
	case v.Op == ir.OpAddressDiff && (isErasedLabel(v.Arg(0)) || isErasedLabel(v.Arg(1))):
		p.text("0")
	case v.Op == ir.OpAddressDiff:
		p.address(v.Arg(0))
		p.text("-(")
		p.address(v.Arg(1))
		p.text(")")
	default:
		p.number(v.Int())
	}
}

func isErasedLabel(v *ir.Value) bool {
	return v.Op == ir.OpBlockAddress && v.AddressedBlock().IsErased()
}

func (p *printer) zeros(n int64) {
	if n > 0 {
		p.line(".zero ", itoa(n))
	}
}

func dataDirective(size int) string {
	return [...]string{".byte ", ".short ", ".long ", ".quad "}[bits.TrailingZeros(uint(size))]
}

// words prints data as little-endian numbers of the given size.
func (p *printer) words(data []byte, size int) {
	for word := range slices.Chunk(data, size) {
		var n uint64
		for _, b := range slices.Backward(word) {
			n = n<<8 | uint64(b)
		}
		p.text("\t", dataDirective(size))
		p.out = append(strconv.AppendUint(p.out, n, 10), '\n')
	}
}

// bytes prints data as strings, which the assembler reads fastest, and its long runs of zeros as such.
func (p *printer) bytes(data []byte) {
	const lineBytes, longRun = 256, 32
	for len(data) > 0 {
		if zeros := len(data) - len(bytes.TrimLeft(data, "\x00")); zeros >= longRun {
			p.zeros(int64(zeros))
			data = data[zeros:]
			continue
		}
		n := min(len(data), lineBytes)
		p.text("\t.ascii ")
		p.quoted(data[:n])
		p.text("\n")
		data = data[n:]
	}
}

func (p *printer) quoted(data []byte) {
	p.out = append(p.out, '"')
	for _, c := range data {
		if c >= ' ' && c <= '~' && c != '"' && c != '\\' {
			p.out = append(p.out, c)
		} else {
			p.out = append(p.out, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		}
	}
	p.out = append(p.out, '"')
}
