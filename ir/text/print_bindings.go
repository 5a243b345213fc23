package text

import (
	"fmt"
	"slices"
	"strings"

	"gocc/ir"
)

// debugOperations are DWARF's names for the arithmetic of a formula.
var debugOperations = map[ir.Term]string{
	{Op: ir.OpAdd}: "DW_OP_plus", {Op: ir.OpSub}: "DW_OP_minus", {Op: ir.OpMul}: "DW_OP_mul",
	{Op: ir.OpAnd}: "DW_OP_and", {Op: ir.OpOr}: "DW_OP_or", {Op: ir.OpXor}: "DW_OP_xor",
	{Op: ir.OpShl}: "DW_OP_shl", {Op: ir.OpLShr}: "DW_OP_shr", {Op: ir.OpAShr}: "DW_OP_shra",
	{Op: ir.OpICmp, Pred: ir.EQ}: "DW_OP_eq", {Op: ir.OpICmp, Pred: ir.NE}: "DW_OP_ne",
	{Op: ir.OpICmp, Pred: ir.SLT}: "DW_OP_lt", {Op: ir.OpICmp, Pred: ir.SLE}: "DW_OP_le",
	{Op: ir.OpICmp, Pred: ir.SGT}: "DW_OP_gt", {Op: ir.OpICmp, Pred: ir.SGE}: "DW_OP_ge",
}

func (d *debugPrinter) declare(address *ir.Value) {
	for _, record := range d.records[address] {
		var operations []string
		if record.Indirect {
			operations = append(operations, "DW_OP_deref")
		}
		d.str("    #dbg_declare(").typed(address)
		d.finishRecord(record.Piece(), operations)
	}
}

// bindings prints those before v.
func (d *debugPrinter) bindings(v *ir.Value) {
	for binding := range v.Bindings() {
		d.str("    #dbg_value(")
		d.finishRecord(binding.Piece, d.formula(binding.Formula, v.Block().Func))
	}
}

// formula prints the values of a formula, and returns the operations on them.
func (d *debugPrinter) formula(formula ir.Formula, f *ir.Func) (operations []string) {
	isGone := func(t ir.Term) bool { return t.Value != nil && !canMention(f, t.Value) }
	switch {
	case formula == nil || slices.ContainsFunc(formula, isGone):
		d.typed(ir.Poison(ir.I1))
		return nil
	case len(formula) == 1:
		d.typed(formula[0].Value)
		return nil
	}
	var values []*ir.Value
	for i, term := range formula {
		switch v := term.Value; {
		case v == nil:
			operations = append(operations, debugOperations[term])
		case v.Op == ir.OpConstInt && i > 0:
			operations = append(operations, fmt.Sprint("DW_OP_constu, ", uint64(v.Int())))
		default:
			operations, values = append(operations, fmt.Sprint("DW_OP_LLVM_arg, ", len(values))), append(values, v)
		}
	}
	if len(values) == 1 {
		d.typed(values[0])
		return append(operations[1:], "DW_OP_stack_value") // the value starts on the stack
	}
	d.str("!DIArgList(")
	for i, v := range values {
		d.comma(i).typed(v)
	}
	d.str(")")
	return append(operations, "DW_OP_stack_value")
}

// canMention reports whether v still exists. Being no use, a binding does not keep a symbol or a parameter alive.
func canMention(f *ir.Func, v *ir.Value) bool {
	if !v.IsConst() {
		return v.IsInstr() || slices.Contains(f.Params, v)
	}
	exists := v.Op != ir.OpBlockAddress
	v.References(func(g *ir.Global) { exists = exists && f.Module().Lookup(g.Name()) == g })
	return exists
}

func (d *debugPrinter) finishRecord(piece ir.Piece, operations []string) {
	if piece.Size != 0 {
		operations = append(operations, fmt.Sprint("DW_OP_LLVM_fragment, ", 8*piece.Offset, ", ", 8*piece.Size))
	}
	v := piece.Variable
	d.str(", ").str(d.local(v)).str(", !DIExpression(").str(strings.Join(operations, ", ")).str("), ")
	d.str(d.location(ir.Loc{Scope: v.Loc.Scope, Line: v.Loc.Line})).str(")\n")
}
