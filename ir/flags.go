package ir

import "math/bits"

// Flags qualify an instruction.
type Flags uint32

// The instruction flags.
const (
	NSW        Flags = 1 << iota // signed overflow is poison; on a GEP, nusw
	NUW                          // unsigned overflow is poison
	Exact                        // a remainder, or a lost bit, is poison
	Disjoint                     // an or whose operands share no bit
	NNeg                         // a zext or uitofp of a value that is not negative
	SameSign                     // an icmp whose operands have the same sign
	InBounds                     // a GEP that stays inside its object
	ZeroPoison                   // a ctlz or cttz of zero is poison

	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	AllowContract
	ApproxFunc
	AllowReassoc

	Volatile
	Weak         // a cmpxchg that may fail spuriously
	SingleThread // an atomic that synchronizes only with signal handlers
	Tail         // a call that touches no alloca of its caller
	MustTail
	NoTail

	// These describe a loop, and sit on the terminators of its latches.

	MustProgress // the loop ends or has an effect (C17 6.8.5p6)
	NoUnroll
	NoVectorize

	Signaling // a constrained comparison that raises invalid for a quiet NaN too
	NoLibCall // a memcpy or memset that must be done in line
	// NonTemporal is the hint that a load or store need not keep its memory in the caches.
	NonTemporal

	// These are what a pragma says of a loop.

	MustVectorize // whatever the cost, and in whatever order that puts its floating-point sums
	// Independent promises that no iteration touches memory that another writes, apart from the function's own stack slots.
	Independent
	lanesUnit // the lowest of three bits that hold the logarithm of the lanes that it is to have

	// FastMath is all the floating-point flags.
	FastMath = NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | AllowContract | ApproxFunc | AllowReassoc
	// PoisonFlags are the flags that can make a result poison.
	PoisonFlags = NSW | NUW | Exact | Disjoint | NNeg | SameSign | InBounds | ZeroPoison | NoNaNs | NoInfs
	// LoopFlags are the flags that describe a loop.
	LoopFlags = MustProgress | NoUnroll | NoVectorize | MustVectorize | Independent | 7*lanesUnit
)

// Lanes returns how many iterations of a loop are to be done at once, or 0 if the flags do not say.
func (f Flags) Lanes() int { return 1 << (f / lanesUnit) &^ 1 }

// WithLanes returns f with a number of lanes, which is rounded down to a power of two up to 64.
func (f Flags) WithLanes(n int) Flags {
	return f%lanesUnit | Flags(bits.Len(uint(min(max(n, 1), 64)))-1)*lanesUnit
}

// A Pred is the condition of a comparison.
type Pred uint8

// The floating-point predicates are bit sets of the outcomes equal (1), greater
// (2), less (4) and unordered (8). The integer predicates follow.
const (
	FFalse Pred = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
	EQ
	NE
	UGT
	ULE
	ULT
	UGE
	SGT
	SLE
	SLT
	SGE
)

var predNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	"eq", "ne", "ugt", "ule", "ult", "uge", "sgt", "sle", "slt", "sge",
}

// String returns LLVM's name for p.
func (p Pred) String() string { return predNames[p] }

// IsFloat reports whether p belongs to fcmp.
func (p Pred) IsFloat() bool { return p <= FTrue }

// IsEquality reports whether p is EQ or NE.
func (p Pred) IsEquality() bool { return p == EQ || p == NE }

// IsSigned reports whether p orders signed integers.
func (p Pred) IsSigned() bool { return p >= SGT }

// IsUnsigned reports whether p orders unsigned integers.
func (p Pred) IsUnsigned() bool { return p >= UGT && p <= UGE }

// Inverse returns the predicate that holds exactly when p does not.
func (p Pred) Inverse() Pred {
	if p.IsFloat() {
		return p ^ FTrue
	}
	return p ^ 1
}

// Swapped returns the predicate that gives p's answer with the operands exchanged.
func (p Pred) Swapped() Pred {
	switch {
	case p.IsFloat():
		return p&^(FOGT|FOLT) | p&FOGT<<1 | p&FOLT>>1
	case p.IsSigned():
		return SGT + ((p - SGT) ^ 2)
	case p.IsUnsigned():
		return UGT + ((p - UGT) ^ 2)
	}
	return p
}

// Signed returns the signed counterpart of an unsigned predicate, and any other unchanged.
func (p Pred) Signed() Pred {
	if p.IsUnsigned() {
		return p - UGT + SGT
	}
	return p
}

// Unsigned returns the unsigned counterpart of a signed predicate, and any other unchanged.
func (p Pred) Unsigned() Pred {
	if p.IsSigned() {
		return p - SGT + UGT
	}
	return p
}

// An Ordering is the strength of an atomic access.
type Ordering uint8

// The atomic orderings.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

// String returns LLVM's name for o.
func (o Ordering) String() string {
	return [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}[o]
}

// An RMWOp is the operation of an atomicrmw.
type RMWOp uint8

// The read-modify-write operations.
const (
	RMWXchg RMWOp = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
)

// String returns LLVM's name for op.
func (op RMWOp) String() string {
	return [...]string{"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin"}[op]
}
