package x86

import (
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// The first operand of an OpTarget names an instruction and its width. It holds a checksum of
// the instruction's name, and not its opcode, so that stored IR keeps its meaning when the table grows.

func encodeOperation(op mir.Opcode, width uint8) *ir.Value {
	return ir.ConstInt(ir.I32, int64(encodings[op].key|uint32(width)))
}

func decodeOperation(selector *ir.Value) (op mir.Opcode, width uint8) {
	op = opcodeWithKey(uint32(selector.Uint()) &^ 0xff)
	if op == mir.Erased {
		pass.Fail(ir.Loc{}, "%d names no x86 instruction", selector.Int())
	}
	return op, uint8(selector.Uint())
}
