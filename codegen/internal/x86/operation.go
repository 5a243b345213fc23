package x86

import (
	"hash/crc32"
	"sync"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// The first operand of an OpTarget names an instruction and its width. It holds a checksum of
// the instruction's name, and not its opcode, so that stored IR keeps its meaning when the table grows.

// operationKeys has the checksum of each opcode, with room below it for a width.
var operationKeys = sync.OnceValues(func() (keys []uint32, opcodes map[uint32]mir.Opcode) {
	opcodes = map[uint32]mir.Opcode{}
	for op, d := range instructionTable(true) {
		key := crc32.ChecksumIEEE([]byte(d.Name)) << 8
		if _, taken := opcodes[key]; taken {
			panic("x86: the checksum of " + d.Name + " is that of another instruction")
		}
		keys, opcodes[key] = append(keys, key), mir.Opcode(op)
	}
	return keys, opcodes
})

func encodeOperation(op mir.Opcode, width uint8) *ir.Value {
	keys, _ := operationKeys()
	return ir.ConstInt(ir.I32, int64(keys[op]|uint32(width)))
}

func decodeOperation(selector *ir.Value) (op mir.Opcode, width uint8) {
	_, opcodes := operationKeys()
	op, known := opcodes[uint32(selector.Uint())&^0xff]
	if !known {
		pass.Fail(ir.Loc{}, "%d names no x86 instruction", selector.Int())
	}
	return op, uint8(selector.Uint())
}
