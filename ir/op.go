package ir

// An Op says what a [Value] is or does. The comments list operands.
type Op uint8

// The opcodes.
const (
	opErased Op = iota

	// Constants.

	OpConstInt // an integer, or a pointer with a known address such as null
	OpConstFloat
	OpConstVector    // lanes...
	OpConstAggregate // members... of an array or struct
	OpConstData      // an array of integers or floats held as bytes
	OpConstZero      // an array or struct of zeros
	OpUndef
	OpPoison
	OpGlobal // the address of a variable, function or alias
	OpBlockAddress
	OpAddress     // symbol: plus Offset, as a pointer or an integer
	OpAddressDiff // a, b: the addresses' difference, truncated
	OpInlineAsm   // the callee of a call or callbr

	// A parameter of the function.

	OpParam

	// Terminators. Their targets are the block's successors.

	OpRet // [value]
	OpBr
	OpCondBr     // condition: to successor 0 if true, else 1
	OpSwitch     // value, cases...: operand i leads to successor i; 0 is the default
	OpIndirectBr // address
	OpCallBr     // asm, arguments...: falls through to successor 0
	OpInvoke     // callee, arguments...: unwinds to successor 1
	OpResume     // exception
	OpUnreachable

	// Binary operators.

	OpAdd
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem

	// Casts.

	OpTrunc
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpIntToPtr
	OpBitcast

	// Other instructions.

	OpFNeg
	OpICmp
	OpFCmp
	OpSelect // condition, if true, if false
	OpFreeze
	OpPhi  // a value for each predecessor
	OpCall // callee, arguments...
	OpLandingPad
	OpExtractElement // vector, index
	OpInsertElement  // vector, lane, index
	OpShuffleVector  // a, b; see Mask
	OpExtractValue   // aggregate; see Indices
	OpInsertValue    // aggregate, member; see Indices
	OpAlloca         // count, of ElemType
	OpGEP            // pointer, indices..., into ElemType
	OpLoad           // pointer
	OpStore          // value, pointer
	OpFence
	OpCmpXchg   // pointer, expected, new
	OpAtomicRMW // pointer, value

	// Integer intrinsics.

	OpSMin
	OpSMax
	OpUMin
	OpUMax
	OpAbs  // x; NSW makes the least integer poison
	OpCtlz // x; see ZeroPoison
	OpCttz // x; see ZeroPoison
	OpCtpop
	OpBSwap
	OpBitReverse
	OpFShl
	OpFShr
	OpSCmp
	OpUCmp
	OpSAddSat
	OpUAddSat
	OpSSubSat
	OpUSubSat
	OpSAddOverflow
	OpUAddOverflow
	OpSSubOverflow
	OpUSubOverflow
	OpSMulOverflow
	OpUMulOverflow

	// Floating-point intrinsics.

	OpFAbs
	OpCopySign
	OpSqrt
	OpFMA
	OpFMulAdd
	OpMinNum
	OpMaxNum
	OpFloor
	OpCeil
	OpRint
	OpNearbyInt
	OpRound
	OpFTrunc
	OpIsFPClass // x, constant i32 class mask
	// OpConstrained has the operands of its ConstrainedOp. It counts as reading and writing
	// memory, which keeps it in order with whatever sets the rounding mode or tests the flags.
	OpConstrained

	// Vector reductions.

	OpReduceAdd
	OpReduceMul
	OpReduceAnd
	OpReduceOr
	OpReduceXor
	OpReduceSMin
	OpReduceSMax
	OpReduceUMin
	OpReduceUMax
	OpReduceFAdd // start, vector
	OpReduceFMul // start, vector

	// Memory and control intrinsics.

	OpMemcpy        // destination, source, i64 size
	OpMemmove       // destination, source, i64 size
	OpMemset        // destination, i8 byte, i64 size
	OpLifetimeStart // alloca
	OpLifetimeEnd   // alloca
	OpStackSave
	OpStackRestore  // pointer
	OpVAStart       // list
	OpVAEnd         // list
	OpVACopy        // destination, source
	OpLoadRelative  // table, offset
	OpPrefetch      // pointer, constant i32 write, locality and data
	OpFrameAddress  // constant i32 level
	OpReturnAddress // constant i32 level
	OpExpect        // value, expected
	OpAssume        // condition
	OpIsConstant    // value
	OpObjectSize    // pointer, constant i1 minimum, null is unknown and dynamic
	OpTrap
	OpDebugTrap

	// Operations that exist only between type legalization and instruction selection.

	OpUMulHigh // a, b: the upper half of the full product
	OpSMulHigh // a, b
	OpPart     // value, constant i32 index: one register of a value that needs several
	OpJoin     // parts...: the inverse of OpPart
	OpPin      // value: the same value, which nothing may look through or move
	OpTarget   // constant i32 selector, operands...: an operation that the target defines

	numOps
)

type traits uint16

const (
	constant traits = 1 << iota
	terminator
	binary
	cast
	call
	intrinsic
	commutative
	pure   // no effect and no undefined behaviour, whatever the operands
	reads  // reads memory
	writes // writes memory
	effect // touches no memory that the program sees, yet must stay
	constrainable
)

var opInfo = [numOps]struct {
	name   string
	traits traits
}{
	opErased:         {"erased", 0},
	OpConstInt:       {"const.int", constant},
	OpConstFloat:     {"const.float", constant},
	OpConstVector:    {"const.vector", constant},
	OpConstAggregate: {"const.aggregate", constant},
	OpConstData:      {"const.data", constant},
	OpConstZero:      {"zeroinitializer", constant},
	OpUndef:          {"undef", constant},
	OpPoison:         {"poison", constant},
	OpGlobal:         {"global", constant},
	OpBlockAddress:   {"blockaddress", constant},
	OpAddress:        {"const.address", constant},
	OpAddressDiff:    {"const.difference", constant},
	OpInlineAsm:      {"asm", constant},
	OpParam:          {"param", 0},
	OpRet:            {"ret", terminator},
	OpBr:             {"br", terminator},
	OpCondBr:         {"br", terminator},
	OpSwitch:         {"switch", terminator},
	OpIndirectBr:     {"indirectbr", terminator},
	OpCallBr:         {"callbr", terminator | call},
	OpInvoke:         {"invoke", terminator | call},
	OpResume:         {"resume", terminator},
	OpUnreachable:    {"unreachable", terminator},
	OpAdd:            {"add", binary | pure | commutative},
	OpSub:            {"sub", binary | pure},
	OpMul:            {"mul", binary | pure | commutative},
	OpUDiv:           {"udiv", binary},
	OpSDiv:           {"sdiv", binary},
	OpURem:           {"urem", binary},
	OpSRem:           {"srem", binary},
	OpShl:            {"shl", binary | pure},
	OpLShr:           {"lshr", binary | pure},
	OpAShr:           {"ashr", binary | pure},
	OpAnd:            {"and", binary | pure | commutative},
	OpOr:             {"or", binary | pure | commutative},
	OpXor:            {"xor", binary | pure | commutative},
	OpFAdd:           {"fadd", binary | pure | commutative | constrainable},
	OpFSub:           {"fsub", binary | pure | constrainable},
	OpFMul:           {"fmul", binary | pure | commutative | constrainable},
	OpFDiv:           {"fdiv", binary | pure | constrainable},
	OpFRem:           {"frem", binary | pure | constrainable},
	OpTrunc:          {"trunc", cast | pure},
	OpZExt:           {"zext", cast | pure},
	OpSExt:           {"sext", cast | pure},
	OpFPTrunc:        {"fptrunc", cast | pure | constrainable},
	OpFPExt:          {"fpext", cast | pure | constrainable},
	OpFPToUI:         {"fptoui", cast | pure | constrainable},
	OpFPToSI:         {"fptosi", cast | pure | constrainable},
	OpUIToFP:         {"uitofp", cast | pure | constrainable},
	OpSIToFP:         {"sitofp", cast | pure | constrainable},
	OpPtrToInt:       {"ptrtoint", cast | pure},
	OpIntToPtr:       {"inttoptr", cast | pure},
	OpBitcast:        {"bitcast", cast | pure},
	OpFNeg:           {"fneg", pure},
	OpICmp:           {"icmp", pure},
	OpFCmp:           {"fcmp", pure | constrainable},
	OpSelect:         {"select", pure},
	OpFreeze:         {"freeze", pure},
	OpPhi:            {"phi", 0},
	OpCall:           {"call", call},
	OpLandingPad:     {"landingpad", effect},
	OpExtractElement: {"extractelement", pure},
	OpInsertElement:  {"insertelement", pure},
	OpShuffleVector:  {"shufflevector", pure},
	OpExtractValue:   {"extractvalue", pure},
	OpInsertValue:    {"insertvalue", pure},
	OpAlloca:         {"alloca", 0},
	OpGEP:            {"getelementptr", pure},
	OpLoad:           {"load", reads},
	OpStore:          {"store", writes},
	OpFence:          {"fence", reads | writes},
	OpCmpXchg:        {"cmpxchg", reads | writes},
	OpAtomicRMW:      {"atomicrmw", reads | writes},
	OpSMin:           {"llvm.smin", intrinsic | pure | commutative},
	OpSMax:           {"llvm.smax", intrinsic | pure | commutative},
	OpUMin:           {"llvm.umin", intrinsic | pure | commutative},
	OpUMax:           {"llvm.umax", intrinsic | pure | commutative},
	OpAbs:            {"llvm.abs", intrinsic | pure},
	OpCtlz:           {"llvm.ctlz", intrinsic | pure},
	OpCttz:           {"llvm.cttz", intrinsic | pure},
	OpCtpop:          {"llvm.ctpop", intrinsic | pure},
	OpBSwap:          {"llvm.bswap", intrinsic | pure},
	OpBitReverse:     {"llvm.bitreverse", intrinsic | pure},
	OpFShl:           {"llvm.fshl", intrinsic | pure},
	OpFShr:           {"llvm.fshr", intrinsic | pure},
	OpSCmp:           {"llvm.scmp", intrinsic | pure},
	OpUCmp:           {"llvm.ucmp", intrinsic | pure},
	OpSAddSat:        {"llvm.sadd.sat", intrinsic | pure | commutative},
	OpUAddSat:        {"llvm.uadd.sat", intrinsic | pure | commutative},
	OpSSubSat:        {"llvm.ssub.sat", intrinsic | pure},
	OpUSubSat:        {"llvm.usub.sat", intrinsic | pure},
	OpSAddOverflow:   {"llvm.sadd.with.overflow", intrinsic | pure | commutative},
	OpUAddOverflow:   {"llvm.uadd.with.overflow", intrinsic | pure | commutative},
	OpSSubOverflow:   {"llvm.ssub.with.overflow", intrinsic | pure},
	OpUSubOverflow:   {"llvm.usub.with.overflow", intrinsic | pure},
	OpSMulOverflow:   {"llvm.smul.with.overflow", intrinsic | pure | commutative},
	OpUMulOverflow:   {"llvm.umul.with.overflow", intrinsic | pure | commutative},
	OpFAbs:           {"llvm.fabs", intrinsic | pure},
	OpCopySign:       {"llvm.copysign", intrinsic | pure},
	OpSqrt:           {"llvm.sqrt", intrinsic | pure | constrainable},
	OpFMA:            {"llvm.fma", intrinsic | pure | constrainable},
	OpFMulAdd:        {"llvm.fmuladd", intrinsic | pure | constrainable},
	OpMinNum:         {"llvm.minnum", intrinsic | pure | constrainable},
	OpMaxNum:         {"llvm.maxnum", intrinsic | pure | constrainable},
	OpFloor:          {"llvm.floor", intrinsic | pure | constrainable},
	OpCeil:           {"llvm.ceil", intrinsic | pure | constrainable},
	OpRint:           {"llvm.rint", intrinsic | pure | constrainable},
	OpNearbyInt:      {"llvm.nearbyint", intrinsic | pure | constrainable},
	OpRound:          {"llvm.round", intrinsic | pure | constrainable},
	OpFTrunc:         {"llvm.trunc", intrinsic | pure | constrainable},
	OpIsFPClass:      {"llvm.is.fpclass", intrinsic | pure},
	OpConstrained:    {"llvm.experimental.constrained", intrinsic | reads | writes},
	OpReduceAdd:      {"llvm.vector.reduce.add", intrinsic | pure},
	OpReduceMul:      {"llvm.vector.reduce.mul", intrinsic | pure},
	OpReduceAnd:      {"llvm.vector.reduce.and", intrinsic | pure},
	OpReduceOr:       {"llvm.vector.reduce.or", intrinsic | pure},
	OpReduceXor:      {"llvm.vector.reduce.xor", intrinsic | pure},
	OpReduceSMin:     {"llvm.vector.reduce.smin", intrinsic | pure},
	OpReduceSMax:     {"llvm.vector.reduce.smax", intrinsic | pure},
	OpReduceUMin:     {"llvm.vector.reduce.umin", intrinsic | pure},
	OpReduceUMax:     {"llvm.vector.reduce.umax", intrinsic | pure},
	OpReduceFAdd:     {"llvm.vector.reduce.fadd", intrinsic | pure},
	OpReduceFMul:     {"llvm.vector.reduce.fmul", intrinsic | pure},
	OpMemcpy:         {"llvm.memcpy", intrinsic | reads | writes},
	OpMemmove:        {"llvm.memmove", intrinsic | reads | writes},
	OpMemset:         {"llvm.memset", intrinsic | writes},
	OpLifetimeStart:  {"llvm.lifetime.start", intrinsic | writes},
	OpLifetimeEnd:    {"llvm.lifetime.end", intrinsic | writes},
	OpStackSave:      {"llvm.stacksave", intrinsic | reads},
	OpStackRestore:   {"llvm.stackrestore", intrinsic | reads | writes},
	OpVAStart:        {"llvm.va_start", intrinsic | reads | writes},
	OpVAEnd:          {"llvm.va_end", intrinsic | reads | writes},
	OpVACopy:         {"llvm.va_copy", intrinsic | reads | writes},
	OpLoadRelative:   {"llvm.load.relative", intrinsic | reads},
	OpPrefetch:       {"llvm.prefetch", intrinsic | effect},
	OpFrameAddress:   {"llvm.frameaddress", intrinsic},
	OpReturnAddress:  {"llvm.returnaddress", intrinsic},
	OpExpect:         {"llvm.expect", intrinsic | pure},
	OpAssume:         {"llvm.assume", intrinsic | effect},
	OpIsConstant:     {"llvm.is.constant", intrinsic},
	OpObjectSize:     {"llvm.objectsize", intrinsic},
	OpTrap:           {"llvm.trap", intrinsic | effect},
	OpDebugTrap:      {"llvm.debugtrap", intrinsic | effect},
	OpUMulHigh:       {"gocc.umulhigh", intrinsic | pure | commutative},
	OpSMulHigh:       {"gocc.smulhigh", intrinsic | pure | commutative},
	OpPart:           {"gocc.part", intrinsic | pure},
	OpJoin:           {"gocc.join", intrinsic | pure},
	OpPin:            {"gocc.pin", intrinsic | effect},
	OpTarget:         {"gocc.target", intrinsic | pure},
}

// String returns LLVM's name for the instruction or intrinsic, without type suffixes.
func (op Op) String() string { return opInfo[op].name }

// Ops returns every opcode.
func Ops() []Op {
	ops := make([]Op, 0, numOps)
	for op := opErased + 1; op < numOps; op++ {
		ops = append(ops, op)
	}
	return ops
}

func (op Op) is(t traits) bool { return opInfo[op].traits&t != 0 }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op.is(terminator) }

// IsBinary reports whether op is one of LLVM's binary operators, add to frem.
func (op Op) IsBinary() bool { return op.is(binary) }

// IsCast reports whether op is a conversion.
func (op Op) IsCast() bool { return op.is(cast) }

// IsCall reports whether op is call, callbr or invoke.
func (op Op) IsCall() bool { return op.is(call) }

// IsIntrinsic reports whether op is written as a call to an intrinsic.
func (op Op) IsIntrinsic() bool { return op.is(intrinsic) }

// IsCommutative reports whether op's two operands may be exchanged.
func (op Op) IsCommutative() bool { return op.is(commutative) }

// IsPure reports whether op depends on its operands alone and is defined for all of them.
func (op Op) IsPure() bool { return op.is(pure) }
