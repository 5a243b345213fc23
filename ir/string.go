package ir

import (
	"strings"

	"gocc/ir/internal/spelling"
)

// String returns an instruction as a dump shows it, such as "%3 = add i32 %x, 1", and any other value with
// its type, such as "i32 1". It numbers the whole function each time; to print many values, use text.NamesOf.
// In a program that does not link ir/text, it returns only the opcode and the name.
func (v *Value) String() string {
	if spelling.Of == nil {
		return strings.TrimSpace(v.Op.String() + " " + v.Name)
	}
	return spelling.Of(v)
}

// String returns the block as an operand, such as "%entry", in the way of [Value.String].
func (b *Block) String() string {
	if spelling.Of == nil {
		return "%" + b.Name
	}
	return spelling.Of(b)
}
