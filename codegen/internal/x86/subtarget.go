package x86

import (
	"math/bits"
	"slices"

	"gocc/mir"
)

// The sizes of the vector registers, under SSE, AVX and AVX-512.
const (
	xmmBytes = 16
	ymmBytes = 32
	zmmBytes = 64
)

// A Subtarget is the machine as one function may use it. It is immutable.
type Subtarget struct {
	features features
	machine  *mir.Target
}

// An encoding holds what the instruction table says of a row, beyond its [mir.Desc].
type encoding struct {
	// key names the instruction in IR; see operation.go.
	key uint32
	// needs is the features without which it does not exist, for widths of 1, 2, 4 and 8 bytes.
	needs [4]features
	// These are its forms, if it is the first of several.
	vex, vex256, evex512 mir.Opcode
}

func init() { copy(instructions[:], mir.GenericInstrs()) }

// has reports whether the instruction op exists at a width.
func (s *Subtarget) has(op mir.Opcode, width uint8) bool {
	step := min(bits.Len8(width-1), 3)
	return op != mir.Erased && s.features.includes(encodings[op].needs[step])
}

// encoded returns the form in which op is best done. Where there is VEX it is used
// throughout: it needs no copies, and mixing it with the legacy forms can be slow.
func (s *Subtarget) encoded(op mir.Opcode) mir.Opcode {
	if form := encodings[op].vex; form != mir.Erased && s.features.includes(avx) {
		return form
	}
	return op
}

// forSize returns the form of a vector instruction for registers of the given size, or [mir.Erased].
func forSize(op mir.Opcode, size uint8) mir.Opcode {
	switch size {
	case ymmBytes:
		return encodings[op].vex256
	case zmmBytes:
		return encodings[op].evex512
	}
	return op
}

// widestVector returns the size of the widest vector register.
func (s *Subtarget) widestVector() uint8 {
	switch {
	case s.features.includes(avx512f):
		return zmmBytes
	case s.features.includes(avx):
		return ymmBytes
	}
	return xmmBytes
}

func newSubtarget(t *Target, set features) *Subtarget {
	s := &Subtarget{features: set}
	s.machine = &mir.Target{
		Instrs: instructions[:], Conds: condNames, CalleeSaved: calleeSaved, FramePointer: rbp, StackAlign: stackAlign, Adopt: t.adopt,
		Classes: []mir.RegClass{
			gpr: {Name: "gpr", Size: 8, Order: []mir.Reg{rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbx, r14, r15, r12, r13, rbp}},
			xmm: {Name: "xmm", Size: s.widestVector(), Order: slices.Collect(vectorRegisters.All())},
		},
	}
	for _, names := range registerNames {
		s.machine.Regs = append(s.machine.Regs, names[0])
	}
	return s
}

// Machine returns the description of the registers and instructions.
func (s *Subtarget) Machine() *mir.Target { return s.machine }
