package x86

import (
	"math/bits"
	"slices"

	"gocc/ir"
	"gocc/mir"
)

// The sizes of the vector registers, under SSE, AVX and AVX-512.
const (
	xmmBytes = 16
	ymmBytes = 32
	zmmBytes = 64
)

// usualVectorBits is as wide as the optimizer makes a vector unless it is asked. Wider ones lower the
// clock of many processors, and cross a cache line at every access unless they are aligned.
const usualVectorBits = 8 * ymmBytes

// registerFor returns the size of the narrowest register that has so many bits, or of the widest.
func registerFor(bits int) uint8 {
	switch {
	case bits <= 8*xmmBytes:
		return xmmBytes
	case bits <= 8*ymmBytes:
		return ymmBytes
	}
	return zmmBytes
}

// A Subtarget is the machine as one function may use it. It is immutable.
type Subtarget struct {
	features features
	// vectorLimit is the size of the widest register that it would use if it had them all. A wider vector is split.
	vectorLimit uint8
	machine     *mir.Target
}

// An encoding holds what the instruction table says of a row, beyond its [mir.Desc].
type encoding struct {
	// key names the instruction in IR; see operation.go.
	key uint32
	// needs is an index into featureLists: the features without which it does not exist, for widths of 1, 2, 4 and 8 bytes.
	needs uint16
	// first is the form in which the table has the row. That one links to a form for each size of register.
	first, size128, size256, size512 mir.Opcode
	// vex and evex do the same in a later encoding.
	vex, evex mir.Opcode
	// rounded takes a rounding mode. The other two take a mask, with a bit for each maskLane bytes, or else for each lane.
	rounded, merged, zeroed mir.Opcode
	maskLane                uint8
}

func init() { copy(instructions[:], mir.GenericInstrs()) }

// needsOf returns the features that the very form op needs at a width.
func needsOf(op mir.Opcode, width uint8) features {
	if op == mir.Erased {
		return never
	}
	if op < mir.FirstTargetOpcode {
		return 0
	}
	return featureLists[encodings[op].needs][min(bits.Len8(width-1), 3)]
}

// has reports whether the instruction op exists at a width, in some encoding.
func (s *Subtarget) has(op mir.Opcode, width uint8) bool {
	return s.features.includes(needsOf(s.encoded(op), width))
}

// hasFor reports whether the vector instruction op exists for registers and lanes like those of t.
func (s *Subtarget) hasFor(op mir.Opcode, t *ir.Type) bool {
	return s.has(forSize(op, sizeOf(t)), laneOf(t))
}

// encoded returns the form in which op is best done. Where there is VEX it is used throughout: it needs no copies,
// and mixing it with the legacy forms can be slow. EVEX is longer, but reaches twice as many registers.
func (s *Subtarget) encoded(op mir.Opcode) mir.Opcode {
	if form := encodings[op].vex; form != mir.Erased && s.features.includes(avx) {
		op = form
	}
	form := encodings[op].evex
	if form != mir.Erased && s.features.includes(needsOf(form, 8)) && (s.hasUpperRegisters() || !s.features.includes(needsOf(op, 8))) {
		return form
	}
	return op
}

// hasUpperRegisters reports whether the vector registers from xmm16 on are used. With less of AVX-512, many instructions cannot name them.
func (s *Subtarget) hasUpperRegisters() bool {
	return s.features.includes(avx512f | avx512bw | avx512dq | avx512vl)
}

// forSize returns the form of a vector instruction for registers of the given size, or [mir.Erased].
func forSize(op mir.Opcode, size uint8) mir.Opcode {
	switch e := &encodings[op]; {
	case size == ymmBytes:
		return e.size256
	case size == zmmBytes:
		return e.size512
	case e.size128 == mir.Erased && e.size256 != mir.Erased:
		return mir.Erased
	}
	return op
}

// maskBytes returns how much of a mask register can be moved.
func (s *Subtarget) maskBytes() uint8 {
	if s.features.includes(avx512bw) {
		return 8
	}
	return 2
}

// widestVector returns the size of the widest vector register.
func (s *Subtarget) widestVector() uint8 {
	switch {
	case s.features.includes(avx512f):
		return s.vectorLimit
	case s.features.includes(avx):
		return min(s.vectorLimit, ymmBytes)
	}
	return xmmBytes
}

func newSubtarget(t *Target, set features, vectorLimit uint8) *Subtarget {
	if set.includes(avx512f) && !set.includes(avx512vl) {
		vectorLimit = zmmBytes // only those registers have masks
	}
	s := &Subtarget{features: set, vectorLimit: vectorLimit}
	vectors := lowerVectorRegisters
	if s.hasUpperRegisters() {
		vectors = vectorRegisters
	}
	inOrder := func(set mir.RegSet) []mir.Reg { return slices.AppendSeq(make([]mir.Reg, 0, set.Len()), set.All()) }
	s.machine = &mir.Target{
		Instrs: instructions[:], Regs: make([]string, len(registerNames)), Conds: condNames,
		CalleeSaved: calleeSaved, FramePointer: rbp, StackAlign: stackAlign, Adopt: t.adopt,
		Classes: []mir.RegClass{
			gpr:  {Name: "gpr", Size: 8, Order: []mir.Reg{rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbx, r14, r15, r12, r13, rbp}},
			xmm:  {Name: "xmm", Size: s.widestVector(), Order: inOrder(vectors)},
			kreg: {Name: "mask", Size: 8, Order: inOrder(maskRegisters)},
		},
	}
	for r := range registerNames {
		s.machine.Regs[r] = registerNames[r][0]
	}
	return s
}

// Machine returns the description of the registers and instructions.
func (s *Subtarget) Machine() *mir.Target { return s.machine }
