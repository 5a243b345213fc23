package bitcode

// Operations gives the numbers of those operations of a DIExpression that the IR has a use for.
var Operations = map[string]uint64{
	"DW_OP_deref": 0x06, "DW_OP_constu": 0x10, "DW_OP_consts": 0x11, "DW_OP_and": 0x1a, "DW_OP_minus": 0x1c, "DW_OP_mul": 0x1e,
	"DW_OP_or": 0x21, "DW_OP_plus": 0x22, "DW_OP_plus_uconst": 0x23, "DW_OP_shl": 0x24, "DW_OP_shr": 0x25, "DW_OP_shra": 0x26,
	"DW_OP_xor": 0x27, "DW_OP_eq": 0x29, "DW_OP_ge": 0x2a, "DW_OP_gt": 0x2b, "DW_OP_le": 0x2c, "DW_OP_lt": 0x2d, "DW_OP_ne": 0x2e,
	"DW_OP_stack_value": 0x9f, "DW_OP_LLVM_fragment": 0x1000, "DW_OP_LLVM_convert": 0x1001, "DW_OP_LLVM_arg": 0x1005,
	"DW_ATE_signed": 0x05, "DW_ATE_unsigned": 0x08,
}

// debugExpression prints operations as numbers, which the reader of text takes as well as names.
func (d *disassembler) debugExpression(ops operands) {
	ops.next() // the version
	d.str("!DIExpression(")
	for i, op := range ops {
		d.comma(i).uint(op)
	}
	d.str(")")
}

func (a *assembler) debugExpression() record {
	r := record{metadataExpression, operands{expressionVersion}}
	a.expect("(")
	a.list(")", func() {
		if op, isName := Operations[a.tok]; isName {
			a.next()
			r.ops.add(op)
		} else {
			r.ops.add(a.count())
		}
	})
	return r
}
