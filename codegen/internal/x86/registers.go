package x86

import (
	"gocc/ir"
	"gocc/mir"
)

// The physical registers.
const (
	rax mir.Reg = 1 + iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15
	xmm0

	k0 = xmm0 + 32
)

// The register classes.
const (
	gpr mir.Class = iota
	xmm
	kreg
)

const (
	generalRegisters mir.RegSet = (1<<xmm0 - 1<<rax) &^ (1 << rsp)
	// Only AVX-512 has the upper vector registers and the masks. As an operand that masks, k0 stands for none.
	lowerVectorRegisters mir.RegSet = 1<<(xmm0+16) - 1<<xmm0
	upperVectorRegisters mir.RegSet = 1<<k0 - 1<<(xmm0+16)
	maskRegisters        mir.RegSet = 1<<(k0+8) - 1<<(k0+1)

	vectorRegisters = lowerVectorRegisters | upperVectorRegisters
	allRegisters    = generalRegisters | vectorRegisters | maskRegisters
)

// registerNames gives each register's name when it is 8, 4, 2 and 1 bytes wide, or 16, 32 and 64.
var registerNames = [...][4]string{
	rax: {"rax", "eax", "ax", "al"}, rcx: {"rcx", "ecx", "cx", "cl"}, rdx: {"rdx", "edx", "dx", "dl"}, rbx: {"rbx", "ebx", "bx", "bl"},
	rsp: {"rsp", "esp", "sp", "spl"}, rbp: {"rbp", "ebp", "bp", "bpl"}, rsi: {"rsi", "esi", "si", "sil"}, rdi: {"rdi", "edi", "di", "dil"},
	r8: {"r8", "r8d", "r8w", "r8b"}, r9: {"r9", "r9d", "r9w", "r9b"}, r10: {"r10", "r10d", "r10w", "r10b"}, r11: {"r11", "r11d", "r11w", "r11b"},
	r12: {"r12", "r12d", "r12w", "r12b"}, r13: {"r13", "r13d", "r13w", "r13b"}, r14: {"r14", "r14d", "r14w", "r14b"}, r15: {"r15", "r15d", "r15w", "r15b"},
	{"xmm0", "ymm0", "zmm0"}, {"xmm1", "ymm1", "zmm1"}, {"xmm2", "ymm2", "zmm2"}, {"xmm3", "ymm3", "zmm3"},
	{"xmm4", "ymm4", "zmm4"}, {"xmm5", "ymm5", "zmm5"}, {"xmm6", "ymm6", "zmm6"}, {"xmm7", "ymm7", "zmm7"},
	{"xmm8", "ymm8", "zmm8"}, {"xmm9", "ymm9", "zmm9"}, {"xmm10", "ymm10", "zmm10"}, {"xmm11", "ymm11", "zmm11"},
	{"xmm12", "ymm12", "zmm12"}, {"xmm13", "ymm13", "zmm13"}, {"xmm14", "ymm14", "zmm14"}, {"xmm15", "ymm15", "zmm15"},
	{"xmm16", "ymm16", "zmm16"}, {"xmm17", "ymm17", "zmm17"}, {"xmm18", "ymm18", "zmm18"}, {"xmm19", "ymm19", "zmm19"},
	{"xmm20", "ymm20", "zmm20"}, {"xmm21", "ymm21", "zmm21"}, {"xmm22", "ymm22", "zmm22"}, {"xmm23", "ymm23", "zmm23"},
	{"xmm24", "ymm24", "zmm24"}, {"xmm25", "ymm25", "zmm25"}, {"xmm26", "ymm26", "zmm26"}, {"xmm27", "ymm27", "zmm27"},
	{"xmm28", "ymm28", "zmm28"}, {"xmm29", "ymm29", "zmm29"}, {"xmm30", "ymm30", "zmm30"}, {"xmm31", "ymm31", "zmm31"},
	{"k0"}, {"k1"}, {"k2"}, {"k3"}, {"k4"}, {"k5"}, {"k6"}, {"k7"},
}

func registerName(r mir.Reg, width uint8) string {
	switch {
	case r >= k0:
		return registerNames[r][0]
	case r >= xmm0 && width == zmmBytes:
		return registerNames[r][2]
	case r >= xmm0 && width == ymmBytes:
		return registerNames[r][1]
	case r >= xmm0 || width >= 8:
		return registerNames[r][0]
	case width == 1:
		return registerNames[r][3]
	case width == 2:
		return registerNames[r][2]
	}
	return registerNames[r][1]
}

// The conditions.
const (
	condO mir.Cond = iota
	condNO
	condB
	condAE
	condE
	condNE
	condBE
	condA
	condS
	condNS
	condP
	condNP
	condL
	condGE
	condLE
	condG
	// Floating-point equality needs two flags. Only BRANCH takes these conditions.
	condOrderedEqual
	condUnorderedOrUnequal
)

var condNames = []string{"o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g", "oeq", "une"}

// condOf returns the condition under which CMP finds an integer predicate true.
func condOf(p ir.Pred) mir.Cond {
	return [...]mir.Cond{condE, condNE, condA, condBE, condB, condAE, condG, condLE, condL, condGE}[p-ir.EQ]
}

// classOf returns the class of the registers that hold a legal type other than x86_fp80.
func classOf(t *ir.Type) mir.Class {
	switch {
	case isMask(t):
		return kreg
	case t.IsFloat() || t.IsVector():
		return xmm
	}
	return gpr
}

func isMask(t *ir.Type) bool { return t.IsVector() && t.Elem == ir.I1 }

// maskWidth returns the width of the instructions for a mask of type t. Only DQ has those for a single byte.
func maskWidth(t *ir.Type) uint8 { return uint8(max(t.Len/8, 2)) }

// sizeOf returns the size in bytes of a legal type in memory.
func sizeOf(t *ir.Type) uint8 { return uint8(t.StoreSize()) }

// widthOf returns the width at which a legal type is computed. The bits of a
// narrow integer's register above its own hold anything, but an i1 is a whole byte.
func widthOf(t *ir.Type) uint8 {
	if isMask(t) {
		return 8 // which a copy may move
	}
	return max(sizeOf(t), 4)
}

// laneOf returns the size in bytes of a vector's lanes.
func laneOf(t *ir.Type) uint8 { return sizeOf(t.Scalar()) }
