package text

import (
	"strconv"

	"gocc/ir"
	"gocc/ir/internal/bitcode"
)

// A pendingBinding is a #dbg_value record. It is read with the rest of its function known, since it may mention a later value.
type pendingBinding struct {
	offset int
	block  *ir.Block
	after  *ir.Value // nil at the start of the block
	// isUnknown says that the record's value is not to be trusted, as that of a #dbg_assign is not by itself.
	isUnknown bool
}

func (r *reader) noteBinding(offset int, isUnknown bool) {
	pending := pendingBinding{offset: offset, block: r.build.Block(), isUnknown: isUnknown}
	for v := range pending.block.Backward() {
		pending.after = v
		break
	}
	r.bindings = append(r.bindings, pending)
}

func (d *debugReader) readBinding(pending pendingBinding) {
	d.expect('(')
	values := d.boundValues()
	var variable, expression, location *node
	for _, operand := range []**node{&variable, &expression} {
		d.expect(',')
		*operand = d.metadata()
	}
	for d.accept(',') { // the location is last
		if d.is(bangName) || d.is('!') {
			location = d.metadata()
		} else {
			d.boundValues()
		}
	}
	operations, piece, ok := d.pieceOf(variable, expression, location)
	if !ok {
		return
	}
	position := pending.block.Start()
	if after := pending.after; after != nil && after.Op != ir.OpPhi {
		position = after.Next()
	}
	var formula ir.Formula
	if !pending.isUnknown {
		formula = formulaOf(values, operations)
	}
	ir.Before(position).Bind(piece, formula)
}

// boundValues reads the first operand of a record.
func (d *debugReader) boundValues() (values []*ir.Value) {
	switch {
	case d.is(bangName) && d.tok.text == "DIArgList":
		d.next()
		d.expect('(')
		d.list(')', func() { values = append(values, d.typedValue()) })
	case d.is(bangName) || d.is('!'):
		d.metadata()
	default:
		values = append(values, d.typedValue())
	}
	return values
}

// operationsOf returns the numbers of an expression. A name that the IR has no use for gets one that no operation has.
func (d *debugReader) operationsOf(expression *node) (operations []uint64) {
	if expression == nil {
		return nil
	}
	d.operands(expression)
	if expression.kind != "DIExpression" {
		return nil
	}
	d.detour(expression.fieldsAt, func() {
		d.expect('(')
		d.list(')', func() {
			text := d.next().text
			n, err := strconv.ParseUint(text, 10, 64)
			if err != nil {
				n = bitcode.Operations[text]
			}
			operations = append(operations, n)
		})
	})
	return operations
}

func isOperation(operations []uint64, name string, operands int) bool {
	return len(operations) > operands && operations[0] == bitcode.Operations[name]
}

// pieceOf returns what a record is about, and its expression without the part that says so. It fails for a variable outside any function.
func (d *debugReader) pieceOf(variable, expression, location *node) ([]uint64, ir.Piece, bool) {
	operations := d.operationsOf(expression)
	piece := ir.Piece{Variable: d.variable(variable, d.fields(location).node("inlinedAt"))}
	if n := len(operations) - 3; n >= 0 && isOperation(operations[n:], "DW_OP_LLVM_fragment", 2) {
		const largest = 1 << 40
		offset, size := operations[n+1], operations[n+2]
		if offset%8 != 0 || size%8 != 0 || size == 0 || max(offset, size) > largest {
			return []uint64{0}, piece, piece.Variable.Loc.Scope.Subprogram != nil // so the whole becomes unknown
		}
		operations, piece.Offset, piece.Size = operations[:n], int64(offset/8), int64(size/8)
	}
	return operations, piece, piece.Variable.Loc.Scope.Subprogram != nil
}

// formulaOf returns nil if the operations do what no formula can.
func formulaOf(values []*ir.Value, operations []uint64) (formula ir.Formula) {
	last := len(operations) - 1
	switch {
	case len(values) == 0:
		return nil
	case last < 0:
		return ir.FormulaOf(values[0])
	case !isOperation(operations[last:], "DW_OP_stack_value", 0):
		return nil // it yields an address
	case !isOperation(operations, "DW_OP_LLVM_arg", 1):
		formula = ir.Formula{{Value: values[0]}}
	}
	for rest := operations[:last]; len(rest) > 0; {
		terms, length := termsOf(rest, values)
		if length == 0 {
			return nil
		}
		formula, rest = append(formula, terms...), rest[length:]
	}
	depth := 0
	for _, term := range formula {
		switch {
		case term.Value != nil && !term.Value.IsUndefined():
			depth++
		case term.Value != nil || depth < 2:
			return nil
		default:
			depth--
		}
	}
	if depth != 1 {
		return nil
	}
	return formula
}

// termsOf translates the first operation, and returns how many numbers that takes up, or 0.
func termsOf(operations []uint64, values []*ir.Value) (ir.Formula, int) {
	constant := func(n uint64) ir.Term { return ir.Term{Value: ir.ConstInt(ir.I64, int64(n))} }
	switch {
	case isOperation(operations, "DW_OP_LLVM_arg", 1) && operations[1] < uint64(len(values)):
		return ir.Formula{{Value: values[operations[1]]}}, 2
	case isOperation(operations, "DW_OP_constu", 1), isOperation(operations, "DW_OP_consts", 1):
		return ir.Formula{constant(operations[1])}, 2
	case isOperation(operations, "DW_OP_plus_uconst", 1):
		return ir.Formula{constant(operations[1]), {Op: ir.OpAdd}}, 2
	case isOperation(operations, "DW_OP_LLVM_convert", 2) && operations[1]-1 < 64:
		// Extending from the type's width gives what the next conversion or operation would see.
		spare, back := constant(64-operations[1]), ir.OpLShr
		if operations[2] == bitcode.Operations["DW_ATE_signed"] {
			back = ir.OpAShr
		}
		return ir.Formula{spare, {Op: ir.OpShl}, spare, {Op: back}}, 3
	}
	for term, name := range debugOperations {
		if isOperation(operations, name, 0) {
			return ir.Formula{term}, 1
		}
	}
	return nil, 0
}
