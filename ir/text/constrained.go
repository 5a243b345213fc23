package text

import (
	"slices"
	"strconv"

	"gocc/ir"
	"gocc/ir/internal/intrinsic"
)

// constrained reads the arguments of llvm.experimental.constrained.OPERATION. Whatever its
// metadata lets one assume of the environment, it is right to assume nothing.
func (r *reader) constrained(name token, operation string, c *callSite) *ir.Value {
	var words []string
	r.expect('(')
	r.list(')', func() {
		if r.acceptWord("metadata") {
			words = append(words, r.metadata().text)
			return
		}
		t := r.valueType()
		r.paramAttrs()
		c.args = append(c.args, r.value(t))
	})
	for r.funcAttr(&c.attrs) {
	}
	if operation == "fcmp" || operation == "fcmps" {
		for pred := ir.FFalse; pred.IsFloat(); pred++ {
			if len(c.args) == 2 && slices.Index(words, pred.String()) == 0 {
				return r.build.ConstrainedCmp(pred, map[string]ir.Flags{"fcmps": ir.Signaling}[operation], c.args[0], c.args[1])
			}
		}
	} else if slices.Contains(mathFunctions, operation) {
		if v := r.expansionOf(operation, c.signature, c).expand(); v != nil {
			return v
		}
	} else {
		for _, spelling := range []string{operation, "llvm." + operation} {
			if op := opcodes()[spelling]; op.CanBeConstrained() && c.signature.Kind != ir.FuncKind {
				return r.build.Constrained(op, c.signature, c.args...)
			}
		}
	}
	r.failAt(name.start, "unsupported intrinsic '@%s'", name.text)
	return nil
}

// environmentOperands prints the metadata that follows the operands of a constrained
// operation, or, for its declaration, only their types.
func (p *printer) environmentOperands(v *ir.Value, withValues bool) {
	for _, word := range intrinsic.Environment(v) {
		p.str(", metadata")
		if withValues {
			p.str(" !").str(strconv.Quote(word))
		}
	}
}
