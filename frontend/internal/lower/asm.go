package lower

import (
	"fmt"
	"strconv"
	"strings"

	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/types"
	"gocc/ir"
)

// asmCall collects inline assembly in LLVM's form. The operands keep gcc's
// numbers: outputs, inputs, the inputs that read-write outputs imply, and labels.
type asmCall struct {
	*function
	constraints []string
	args        []*ir.Value
	attrs       ir.Attributes
	outputs     []asmOutput
	usesMemory  bool
}

type asmOutput struct {
	place    place
	register *ir.Type // nil if it is in memory
}

// fixedRegisters rewrites the constraint letters that LLVM spells as registers.
var fixedRegisters = strings.NewReplacer("Yk", "^Yk", "Yz", "^Yz", "a", "{ax}", "b", "{bx}", "c", "{cx}", "d", "{dx}", "S", "{si}", "D", "{di}", "t", "{st}", "u", "{st(1)}")

func constraintOf(operand *ast.AsmOperand) string {
	switch {
	case operand.InMemory:
		return "*m"
	case operand.Register != "":
		return "{" + operand.Register + "}"
	case strings.HasPrefix(operand.Constraint, "@cc"):
		return "{" + operand.Constraint + "}"
	}
	return fixedRegisters.Replace(operand.Constraint)
}

func (f *function) asm(s *ast.Asm) {
	a := asmCall{function: f}
	for i, operand := range s.Outputs {
		a.output(s, i, operand)
	}
	for _, operand := range s.Inputs {
		a.input(operand)
	}
	f.at(s.Pos)
	for i, operand := range s.Outputs {
		switch p := a.outputs[i].place; {
		case !operand.ReadWrite:
		case operand.InMemory:
			a.constraints = append(a.constraints, "*m")
			a.passAddress(p)
		default:
			a.passTied(i, f.load(p), p.typ)
		}
	}
	for range s.Labels {
		a.constraints = append(a.constraints, "!i")
	}
	for _, name := range s.Clobbers {
		a.constraints, a.usesMemory = append(a.constraints, "~{"+name+"}"), a.usesMemory || name == "memory"
	}
	a.constraints = append(a.constraints, "~{dirflag}", "~{fpsr}", "~{flags}")
	a.emit(s)
}

// isNative reports whether a value of type t goes in a register as it is, rather than as its bytes.
func isNative(t *types.Type) bool {
	isShortVector := t.Kind == types.Vector && t.Size() <= 8 // which may go in a general register
	return t.Kind != types.Bool && t.Kind != types.Complex && !t.IsRecord() && !t.IsBitPrecise() && !isShortVector
}

func (a *asmCall) registerType(t *types.Type) *ir.Type {
	if isNative(t) {
		return a.memoryType(t)
	}
	return cellType(t)
}

func (a *asmCall) inRegister(v value, t *types.Type) *ir.Value {
	if isNative(t) {
		return v.scalar
	}
	return a.toBits(v, t)
}

func (a *asmCall) output(s *ast.Asm, index int, operand *ast.AsmOperand) {
	out, prefix := asmOutput{place: a.place(operand.X)}, "="
	if operand.InMemory {
		a.passAddress(out.place)
	} else if out.register = a.registerType(out.place.typ); operand.EarlyClobber {
		prefix = "=&"
	}
	for _, input := range s.Inputs {
		if t := input.X.Type(); input.Tied == index && t.Size() > out.place.typ.Size() {
			out.register = a.registerType(t)
		}
	}
	a.outputs, a.constraints = append(a.outputs, out), append(a.constraints, prefix+constraintOf(operand))
}

func (a *asmCall) input(operand *ast.AsmOperand) {
	t := operand.X.Type()
	if operand.Tied >= 0 {
		a.passTied(operand.Tied, a.expr(operand.X), t)
		return
	}
	if a.constraints = append(a.constraints, constraintOf(operand)); operand.InMemory {
		a.passAddress(a.place(operand.X))
	} else {
		a.args = append(a.args, a.inRegister(a.expr(operand.X), t))
	}
}

func (a *asmCall) passAddress(p place) {
	if p.lane != nil {
		p.addr = a.laneAddress(p)
	}
	a.attrs = a.attrs.WithParam(len(a.args), ir.ParamAttrs{Flags: ir.ElementType, Type: a.memoryType(p.typ)})
	a.args, a.usesMemory = append(a.args, p.addr), true
}

func (a *asmCall) passTied(output int, v value, t *types.Type) {
	a.args = append(a.args, a.coerce(a.inRegister(v, t), a.outputs[output].register))
	a.constraints = append(a.constraints, strconv.Itoa(output))
}

// coerce gives the contents of a register another type.
func (a *asmCall) coerce(x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case x.Type == t:
		return x
	case x.Type.IsFloat() && t.IsFloat() && t.Bits > x.Type.Bits:
		return a.floatOperation(ir.OpFPExt, t, x)
	case x.Type.IsFloat() && t.IsFloat():
		return a.floatOperation(ir.OpFPTrunc, t, x)
	case x.Type == ir.Ptr:
		x = a.b.Cast(ir.OpPtrToInt, x, ir.I64)
	}
	x = a.b.Resize(a.b.Cast(ir.OpBitcast, x, ir.Int(x.Type.Bits)), ir.Int(t.Bits), false)
	if t == ir.Ptr {
		return a.b.Cast(ir.OpIntToPtr, x, t)
	}
	return a.b.Cast(ir.OpBitcast, x, t)
}

func (a *asmCall) signature() *ir.Type {
	var results []*ir.Type
	for _, out := range a.outputs {
		if out.register != nil {
			results = append(results, out.register)
		}
	}
	params := typesOf(a.args)
	switch len(results) {
	case 0:
		return ir.FuncType(ir.Void, params, false)
	case 1:
		return ir.FuncType(results[0], params, false)
	}
	return ir.FuncType(ir.Struct(results...), params, false)
}

func typesOf(values []*ir.Value) []*ir.Type {
	list := make([]*ir.Type, len(values))
	for i, v := range values {
		list[i] = v.Type
	}
	return list
}

func (a *asmCall) emit(s *ast.Asm) {
	asm := ir.ConstInlineAsm(ir.InlineAsm{Template: asmTemplate(s.Template), Constraints: strings.Join(a.constraints, ","), SideEffect: s.Volatile})
	if a.attrs.Func = ir.NoUnwind; !s.Volatile && !a.usesMemory {
		a.attrs.Memory = ir.NoMemory
	}
	if len(s.Labels) == 0 {
		call := a.b.Call(a.signature(), asm, a.args...)
		call.SetCallAttrs(a.attrs)
		a.storeOutputs(call)
		return
	}
	targets := []*ir.Block{a.fn.NewBlock("asm.fallthrough")}
	for range s.Labels {
		targets = append(targets, a.fn.NewBlock("asm.goto"))
	}
	call := a.b.CallBr(a.signature(), asm, a.args, targets...)
	call.SetCallAttrs(a.attrs)
	for i, label := range s.Labels {
		a.start(targets[i+1])
		a.storeOutputs(call)
		a.unwind(a.cleanupsAt(label), restoreStack)
		a.jump(a.labelBlock(label))
	}
	a.start(targets[0])
	a.storeOutputs(call)
}

func (a *asmCall) storeOutputs(call *ir.Value) {
	next := 0
	for _, out := range a.outputs {
		if out.register == nil {
			continue
		}
		result, t := call, out.place.typ
		if call.Type.IsAggregate() {
			result = a.b.ExtractValue(call, next)
			next++
		}
		if result = a.coerce(result, a.registerType(t)); isNative(t) {
			a.store(out.place, value{scalar: result})
		} else {
			a.store(out.place, a.fromBits(result, t))
		}
	}
}

func asmTemplate(pieces []ast.AsmPiece) string {
	var text strings.Builder
	for _, piece := range pieces {
		switch {
		case piece.Kind == ast.AsmText:
			text.WriteString(strings.ReplaceAll(piece.Text, "$", "$$"))
		case piece.Kind == ast.AsmUniqueID:
			text.WriteString("${:uid}")
		case piece.Modifier != 0:
			fmt.Fprintf(&text, "${%d:%c}", piece.Operand, piece.Modifier)
		default:
			fmt.Fprintf(&text, "${%d}", piece.Operand)
		}
	}
	return text.String()
}
