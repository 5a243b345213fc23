package x86

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gocc/codegen/internal/legalize"
	"gocc/codegen/internal/regalloc"
	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
	"gocc/mir"
)

// An asmOperand is an operand of inline assembly, with its place.
type asmOperand struct {
	constraint
	// value is the argument, or the result, which is nil if unused.
	value *ir.Value
	t     *ir.Type
	// op is nothing for flags, labels and the x87 stack, which text spells instead.
	op   mir.Operand
	text string
	// through is where the value of an indirect output in a register goes.
	through *ir.Value
}

// An asmOutput is a result of an asm goto, which each successor picks up.
type asmOutput struct {
	t   *ir.Type
	reg mir.Reg
	// through is where an indirect output goes.
	through *ir.Value
}

// An asmSelector selects one piece of inline assembly.
type asmSelector struct {
	*selector
	call     *ir.Value
	operands []asmOperand
	clobbers mir.RegSet
	// x87Popped is how many inputs on the x87 stack the assembly consumes.
	x87Popped int
	// extra holds the upper halves of operands that take two registers.
	extra []mir.Operand
}

func isAsmGotoResult(v *ir.Value) bool {
	return v.Op == ir.OpCallBr || v.Op == ir.OpPart && v.Arg(0).Op == ir.OpCallBr
}

// asmGotoResult returns where an asm goto's successors have stored its result v.
func (r *selector) asmGotoResult(v *ir.Value) mir.Operand {
	if v.Op == ir.OpPart {
		return r.asmGotoPart(v.Arg(0), int(v.Arg(1).Int()))
	}
	return r.asmGotoPart(v, 0)
}

func (r *selector) asmGotoPart(call *ir.Value, i int) mir.Operand {
	parts := r.Parts(call.Type)
	stride := int64(max(widestIn(parts), xmmBytes))
	if r.Slot(call) == 0 {
		r.SetSlot(call, r.F.NewSlot(mir.LocalSlot, stride*int64(len(parts)), 8))
	}
	return mir.MemOp(r.Slot(call)).Plus(stride * int64(i))
}

// emitAsm selects a call or callbr of inline assembly.
func (r *selector) emitAsm(v *ir.Value) []asmOutput {
	asm := v.Arg(0).InlineAsm()
	s := &asmSelector{selector: r, call: v}
	volatile := s.parse(asm.Constraints) || asm.SideEffect
	s.chooseAlternative()
	s.relieveRegisters()
	for i := range s.operands {
		if o := &s.operands[i]; o.output {
			s.placeOutput(o)
		}
	}
	for i := range s.operands {
		if o := &s.operands[i]; !o.output && !o.label {
			s.placeInput(o)
		}
	}
	pushed := s.pushX87Inputs()
	ops, position := s.machineOperands()
	ops = append(ops, mir.Operand{Kind: mir.Immediate, Ref: r.Symbol(mir.Symbol{Name: s.spelling(asm, position)})})
	// The assembly may make calls, or push, below the stack pointer.
	r.F.Frame.Calls = r.F.Frame.Calls || asm.AlignStack
	if v.Op == ir.OpCallBr {
		return s.finishGoto(ops, position)
	}
	in := r.Add(ASM, s.width(), ops...)
	in.Clobbers = s.clobbers
	in.Volatile = volatile || slices.ContainsFunc(s.operands, func(o asmOperand) bool { return o.indirect || o.x87 != 0 || s.frameRegister(&o) != mir.NoReg })
	s.collectOutputs(pushed)
	return nil
}

// width returns the size of the widest register among the operands.
func (s *asmSelector) width() uint8 {
	widest := uint8(8)
	for _, o := range s.operands {
		if o.op.Kind == mir.Register {
			widest = max(widest, sizeOf(o.t))
		}
	}
	return widest
}

func (s *asmSelector) fail(format string, args ...any) {
	pass.Fail(s.call.Loc, "inline assembly: "+format, args...)
}

// parse pairs the constraints with arguments and results, and reports whether memory is clobbered.
func (s *asmSelector) parse(constraints string) (clobbersMemory bool) {
	results, types := s.PartValues(s.call), s.Parts(s.call.Type)
	members := []*ir.Type{s.call.Type}
	if s.call.Type.Kind == ir.StructKind {
		members = s.call.Type.Fields
	}
	arg := 1
	for text := range strings.SplitSeq(constraints, ",") {
		if name, ok := strings.CutPrefix(text, "~"); ok || text == "" {
			name = strings.Trim(name, "{}")
			s.clobbers |= mir.SetOf(registerNamed(name)) &^ mir.SetOf(mir.NoReg, rsp)
			clobbersMemory = clobbersMemory || name == "memory"
			if x87Position(name) != 0 {
				s.x87Popped++
			}
			continue
		}
		o := asmOperand{constraint: parseConstraint(text, 0)}
		switch {
		case o.label:
		case o.output && !o.indirect:
			o.value, o.t = results[0], types[0]
			n := len(s.Parts(members[0]))
			if n > 1 {
				s.placePair(&o, n, s.Receive(results[1], types[1], rdx))
			}
			results, types, members = results[n:], types[n:], members[1:]
		default:
			parts := legalize.JoinedParts(s.call.Arg(arg))
			o.value, o.t = parts[0], parts[0].Type
			if o.indirect {
				o.through, o.t = o.value, s.call.ArgAttrs(arg-1).Type
			}
			if len(parts) > 1 {
				s.placePair(&o, len(parts), s.reg(parts[1]).In(rdx))
			}
			arg++
		}
		s.operands = append(s.operands, o)
	}
	if s.clobbers.Has(rbp) && s.F.Frame.Pointer {
		s.fail("the frame pointer cannot be clobbered here")
	}
	return clobbersMemory
}

// chooseAlternative settles on the first alternative of the constraints under which each operand has a place.
func (s *asmSelector) chooseAlternative() {
	count := 0
	for _, o := range s.operands {
		count = max(count, strings.Count(o.source, "|")+1)
	}
	if count <= 1 {
		return
	}
	for alternative := range count {
		hasPlaces := true
		for i := range s.operands {
			o := &s.operands[i]
			o.constraint = parseConstraint(o.source, alternative)
			hasPlaces = hasPlaces && s.hasPlace(o)
		}
		if hasPlaces {
			return
		}
	}
}

func (s *asmSelector) hasPlace(o *asmOperand) bool {
	if _, _, inRegister := s.register(o); inRegister || o.label || o.tie >= 0 || o.isFlag || o.x87 != 0 {
		return true
	}
	if o.output {
		return o.indirect && o.allowsMemory()
	}
	_, isImmediate := s.immediate(o)
	return isImmediate || o.allowsMemory()
}

// relieveRegisters sends inputs that may go either way to memory, until the general registers are enough.
func (s *asmSelector) relieveRegisters() {
	free := (generalRegisters &^ s.clobbers).Len()
	if s.F.Frame.Pointer {
		free--
	}
	var flexible []*asmOperand
	for i := range s.operands {
		o := &s.operands[i]
		class, _, inRegister := s.register(o)
		switch {
		case o.indirect && s.SlotAt(o.through) != 0:
		case o.indirect:
			free-- // for its address
		case !inRegister || class != gpr:
		case !o.output && o.allowsMemory():
			flexible = append(flexible, o)
		default:
			free--
		}
	}
	for _, o := range flexible[min(max(free, 0), len(flexible)):] {
		if _, isImmediate := s.immediate(o); !isImmediate {
			o.letters, o.registers = "m", 0
		}
	}
}

// placePair deals with the upper half of an operand in rdx:rax.
func (s *asmSelector) placePair(o *asmOperand, parts int, upper mir.Operand) {
	letters := o.letters
	if o.tie >= 0 {
		letters = s.operands[o.tie].letters
	}
	if parts != 2 || letters != "A" {
		s.fail("an operand does not fit in a register")
	}
	o.registers = mir.SetOf(rax)
	s.extra = append(s.extra, upper)
}

// register returns the class of the registers that may hold o, and which of them may; none stands for all.
func (s *asmSelector) register(o *asmOperand) (class mir.Class, choices mir.RegSet, ok bool) {
	if o.t == nil || !s.IsLegal(o.t) || o.t == ir.X86FP80 {
		return 0, 0, false
	}
	general, vector := o.registers&generalRegisters, o.registers&vectorRegisters
	if o.allows("rqlgXp") {
		general = generalRegisters
	}
	allVectors := mir.SetOf(s.F.Target.Classes[xmm].Order...)
	switch {
	case o.allows("v"):
		vector = allVectors
	case o.allows("xYX"):
		vector = lowerVectorRegisters
	}
	if sizeOf(o.t) > 8 {
		general = 0
	}
	class, choices = gpr, general
	if vector != 0 && (classOf(o.t) == xmm || general == 0) {
		class, choices = xmm, vector
	}
	if o.allows("k") && choices == 0 && s.features.includes(avx512f) {
		class, choices = kreg, maskRegisters
	}
	// The successors of an asm goto must know where to find its results.
	mustBeFixed := o.output && s.call.Op == ir.OpCallBr
	if (choices == generalRegisters || choices == allVectors || choices == maskRegisters) && !mustBeFixed {
		return class, 0, true
	}
	return class, choices, choices != 0
}

// frameRegister returns the register that o names, if that holds the frame together. As a register
// variable, it only says that the assembly uses the stack: no value may be moved into it.
func (s *asmSelector) frameRegister(o *asmOperand) mir.Reg {
	switch {
	case o.registers == mir.SetOf(rsp):
		return rsp
	case o.registers == mir.SetOf(rbp) && s.F.Frame.Pointer:
		return rbp
	}
	return mir.NoReg
}

func (s *asmSelector) placeOutput(o *asmOperand) {
	class, choices, inRegister := s.register(o)
	isTied := slices.ContainsFunc(s.operands, func(input asmOperand) bool { return input.tie >= 0 && &s.operands[input.tie] == o })
	switch {
	case o.indirect && o.allowsMemory() && (!isTied || !inRegister):
		o.op, o.through = s.address(o.through), nil
	case o.isFlag || o.x87 != 0:
	case s.frameRegister(o) != mir.NoReg:
		s.useFrameRegister(o, s.frameRegister(o))
	case inRegister:
		o.op = mir.RegOp(s.F.NewVirtual(class, widthOf(o.t))).As(mir.Def).Among(choices)
		if o.early {
			o.op.Role = mir.EarlyDef
		}
	default:
		s.fail("cannot meet the output constraint %q", o.source)
	}
}

// useFrameRegister makes o name reg as it is. Such assembly may push or call, so nothing may lie below the stack pointer.
func (s *asmSelector) useFrameRegister(o *asmOperand, reg mir.Reg) {
	o.op = mir.RegOp(reg)
	s.F.Frame.Calls = true
}

func (s *asmSelector) placeInput(o *asmOperand) {
	if o.tie >= 0 {
		s.placeTied(o, &s.operands[o.tie])
		return
	}
	if immediate, ok := s.immediate(o); ok {
		o.op = immediate
		return
	}
	if o.indirect && o.allowsMemory() {
		o.op = s.address(o.through)
		return
	}
	switch class, choices, inRegister := s.register(o); {
	case o.x87 != 0:
	case s.frameRegister(o) != mir.NoReg:
		s.useFrameRegister(o, s.frameRegister(o))
	case inRegister && o.indirect:
		o.op = s.inClass(s.loadFrom(o.t, s.address(o.through)), o.t, classOf(o.t), class).Among(choices)
	case inRegister:
		o.op = s.inClass(s.reg(o.value), o.t, classOf(o.t), class).Among(choices)
	case o.allowsMemory():
		o.op = s.temporary(o.t.Size())
		s.storeTo(o.op, o.value)
	default:
		s.fail("cannot meet the input constraint %q", o.source)
	}
}

func (s *asmSelector) placeTied(o, output *asmOperand) {
	o.x87 = output.x87
	if o.x87 != 0 {
		s.x87Popped++
		return
	}
	if output.op.Kind == mir.Memory {
		s.storeTo(output.op, o.value)
		o.op = output.op
		return
	}
	if !output.op.IsDef() { // a frame register
		o.op = output.op
		return
	}
	virtual := s.F.Virtuals[output.op.Reg.Index()]
	o.op = s.inClass(s.reg(o.value), o.t, classOf(o.t), virtual.Class).As(mir.Tied)
	if output.op.Choices() != 0 {
		return
	}
	// The other inputs stay clear of a tied result anyway, unless one has the same value.
	output.op.Role = mir.Def
	if output.early {
		own := mir.RegOp(s.F.NewVirtual(virtual.Class, virtual.Size))
		s.Add(mir.Copy, virtual.Size, own.As(mir.Def), mir.RegOp(o.op.Reg)).Volatile = true
		o.op.Reg = own.Reg
	}
}

// inClass moves a value of type t between the classes of register.
func (s *asmSelector) inClass(o mir.Operand, t *ir.Type, from, to mir.Class) mir.Operand {
	switch {
	case from == to:
		return o
	case to == xmm:
		return s.emitAt(widthOf(t), MOVTOX, o)
	case to == kreg && t.Bits == 64:
		return s.emitAt(8, KFROMQ, o)
	case to == kreg:
		return s.emitAt(max(sizeOf(t), 2), KFROM, o)
	case from == kreg && t.Bits == 64:
		return s.emitAt(8, KTOQ, o)
	case from == kreg:
		return s.emitAt(max(sizeOf(t), 2), KTO, o)
	}
	return s.emitAt(widthOf(t), MOVFROMX, o)
}

func (s *asmSelector) immediate(o *asmOperand) (mir.Operand, bool) {
	v := o.value
	switch {
	case o.indirect:
	case v.Op == ir.OpConstInt:
		return mir.ImmOp(intValue(v)), o.allowsInteger(v)
	case v.Op == ir.OpBlockAddress && o.allows("isX") && !v.AddressedBlock().IsErased():
		return mir.Operand{Kind: mir.Immediate, Ref: s.Symbol(mir.Symbol{Name: blockLabel(v.AddressedBlock())})}, true
	case o.allows("isX") && (!settings.IsPositionIndependent(s.F.IR.Module()) || !o.allows("rqlm")):
		var offset int64
		if v.Op == ir.OpAddress {
			v, offset = v.Arg(0), v.Offset()
		}
		if v.Op == ir.OpGlobal {
			return mir.Operand{Kind: mir.Immediate, Ref: s.relocation(v.Global(), ""), Imm: offset}, true
		}
	}
	return mir.Operand{}, false
}

// x87Operands returns the inputs or outputs on the x87 stack, the topmost first.
func (s *asmSelector) x87Operands(outputs bool) (list []*asmOperand) {
	for i := range s.operands {
		if o := &s.operands[i]; o.x87 != 0 && o.output == outputs {
			list = append(list, o)
		}
	}
	slices.SortStableFunc(list, func(a, b *asmOperand) int { return a.x87 - b.x87 })
	for i, o := range list {
		o.text = fmt.Sprintf("%%st(%d)", i)
	}
	return list
}

func (s *asmSelector) pushX87Inputs() int {
	s.x87Operands(true)
	inputs := s.x87Operands(false)
	for _, o := range slices.Backward(inputs) {
		if o.t == ir.X86FP80 {
			s.push(o.value)
		} else {
			s.pushFloat(o.value)
		}
	}
	return len(inputs)
}

// machineOperands lists the operands, results first, and returns each constraint's position among them.
func (s *asmSelector) machineOperands() (ops []mir.Operand, position []int) {
	position = make([]int, len(s.operands))
	for _, defs := range [...]bool{true, false} {
		for i, o := range s.operands {
			if o.op.Kind != mir.Undefined && o.op.IsDef() == defs {
				position[i] = len(ops)
				if o.op.Role == mir.Tied {
					o.op.Tie = uint8(position[o.tie])
				}
				ops = append(ops, o.op)
			}
		}
		for _, o := range s.extra {
			if o.IsDef() == defs {
				ops = append(ops, o)
			}
		}
	}
	return ops, position
}

func (s *asmSelector) collectOutputs(pushed int) {
	for i := range s.operands {
		if o := &s.operands[i]; o.isFlag {
			o.op = s.emitAt(1, MOVZX, s.boolean(o.cond))
		}
	}
	for _, o := range s.x87Operands(true) {
		if o.t == ir.X86FP80 {
			s.pop(o.value)
		} else {
			o.op = s.popAs(o.t)
		}
	}
	for range pushed - s.x87Popped {
		s.emit(FPOP)
	}
	for _, o := range s.operands {
		if !o.output || o.op.Kind != mir.Register || o.value == nil {
			continue
		}
		result := s.outputValue(&o)
		if o.through != nil {
			s.emitAt(sizeOf(o.t), moveOf(o.t, STORES), s.address(o.through), result)
		} else {
			s.Bind(o.value, result)
		}
	}
}

// outputValue returns what the assembly has left in the register of o, in the class that its type belongs in.
func (s *asmSelector) outputValue(o *asmOperand) mir.Operand {
	switch o.op.Reg {
	case rsp:
		return s.emit(GETSP)
	case rbp:
		return s.emitAt(8, LEA, at(mir.RegOp(rbp), 0))
	}
	return s.inClass(mir.RegOp(o.op.Reg), o.t, s.F.Virtuals[o.op.Reg.Index()].Class, classOf(o.t))
}

// finishGoto emits an asm goto. Nothing can follow it in its block, so its results are
// in fixed registers, from which each successor stores them.
func (s *asmSelector) finishGoto(ops []mir.Operand, position []int) (outputs []asmOutput) {
	in := s.Add(ASMGOTO, s.width(), ops...)
	in.Clobbers = s.clobbers
	regalloc.PickChoices(s.F, in)
	for i, o := range s.operands {
		if !o.output || o.op.Kind == mir.Memory {
			continue
		}
		if o.op.Choices() == 0 || o.op.Choices() == maskRegisters {
			s.fail("asm goto cannot have an output with the constraint %q", o.source)
		}
		outputs = append(outputs, asmOutput{o.t, mir.Reg(in.Ops[position[i]].Fixed), o.through})
	}
	for i := range in.Ops {
		if o := &in.Ops[i]; o.IsDef() {
			*o = mir.RegOp(mir.Reg(o.Fixed)).As(o.Role)
		}
	}
	return outputs
}

// storeAsmOutputs begins an edge of an asm goto.
func (r *selector) storeAsmOutputs() {
	outputs := r.asmOutputs
	if len(outputs) == 0 {
		return
	}
	defs := make([]mir.Operand, len(outputs))
	for i, o := range outputs {
		defs[i] = r.Receive(nil, o.carrier(), o.reg)
	}
	r.Add(mir.Entry, widestIn(r.Parts(r.Root.Type)), defs...)
	results := 0
	for i, o := range outputs {
		var to mir.Operand
		if o.through != nil {
			to = r.address(o.through)
		} else {
			to = r.asmGotoPart(r.Root, results)
			results++
		}
		r.emitAt(sizeOf(o.t), moveOf(o.carrier(), STORES), to, defs[i])
	}
}

// carrier returns a type of the output's size that belongs in its register.
func (o asmOutput) carrier() *ir.Type {
	switch {
	case o.reg < xmm0:
		return ir.Int(o.t.Bits)
	case classOf(o.t) == xmm:
		return o.t
	case o.t.Bits == 64:
		return ir.Double
	}
	return ir.Float
}

// spelling returns the assembly as a spelling over the machine operands.
func (s *asmSelector) spelling(asm ir.InlineAsm, position []int) string {
	if !asm.IntelSyntax {
		return s.rewriteTemplate(asm, position)
	}
	// In this mode the assembler still takes registers with their prefix.
	return ".intel_syntax noprefix\n\t" + s.rewriteTemplate(asm, position) + "\n\t.att_syntax"
}

// rewriteTemplate replaces the references and the alternatives in LLVM's template.
func (s *asmSelector) rewriteTemplate(asm ir.InlineAsm, position []int) string {
	var out strings.Builder
	template := asm.Template
	skipping := false // within an alternative for another syntax; AT&T's comes first
	for {
		before, rest, found := strings.Cut(template, "$")
		if !skipping {
			out.WriteString(before)
		}
		if !found || rest == "" {
			return out.String()
		}
		var reference string
		template = rest[1:]
		switch rest[0] {
		case '(', '|', ')':
			skipping = rest[0] == '(' && asm.IntelSyntax || rest[0] == '|' && !asm.IntelSyntax
			continue
		case '$':
			reference = "$"
		case '{':
			reference, template, _ = strings.Cut(template, "}")
		default:
			template = strings.TrimLeft(rest, "0123456789")
			reference = rest[:len(rest)-len(template)]
		}
		if !skipping {
			out.WriteString(s.spellReference(reference, position))
		}
	}
}

func (s *asmSelector) spellReference(reference string, position []int) string {
	switch reference {
	case "$":
		return "$$"
	case ":uid":
		return "$n"
	}
	number, modifier, _ := strings.Cut(reference, ":")
	i, err := strconv.Atoi(number)
	if err != nil || i < 0 || i >= len(s.operands) || len(modifier) > 1 || !strings.Contains("bhwkqxtgcnaPplHVz", modifier) || s.operands[i].isFlag {
		s.fail("the template has no operand ${%s}", reference)
	}
	o, isIntel := &s.operands[i], s.call.Arg(0).InlineAsm().IntelSyntax
	switch {
	case o.label:
		successor := 1
		for _, earlier := range s.operands[:i] {
			if earlier.label {
				successor++
			}
		}
		return fmt.Sprintf("${%d:L}", successor)
	case o.text != "":
		return o.text
	case isIntel && o.op.Kind == mir.Memory:
		s.fail("an operand in memory is not supported in Intel syntax")
	case isIntel && o.op.Kind == mir.Immediate && modifier != "n":
		modifier = "c"
	case modifier == "z" && o.t != nil:
		return string(suffix("bwlq", sizeOf(o.t)))
	case modifier == "" && o.op.Kind == mir.Register:
		modifier = string(suffix("bwkqxtg", sizeOf(o.t)))
	case modifier == "":
		modifier = "q"
	}
	return fmt.Sprintf("${%d:%s}", position[i], modifier)
}
