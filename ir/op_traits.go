package ir

// traits are the properties of an opcode. Nothing depends on its place in the list.
type traits uint32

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
	noInstruction // and no constant either

	// An operation on integers or floats has a result and operands of one type, which may be a
	// vector. It has one operand, unless it has two or three.
	integers
	floats
	two
	three
	laneWise // another operation that treats each lane of a vector alike
	division // by zero is undefined
	overflow // yields a result and whether it has overflowed
	reduction
	members // moves the lanes of a vector or the members of an aggregate
	memory  // makes, measures or accesses memory
	masked  // accesses some lanes of memory
	named
)

// opInfo has room for any Op, which spares a check of the index.
var opInfo = [1 << 8]struct {
	name   string
	traits traits
}{
	opErased:         {"erased", noInstruction},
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
	OpParam:          {"param", noInstruction},
	OpRet:            {"ret", terminator},
	OpBr:             {"br", terminator},
	OpCondBr:         {"br", terminator},
	OpSwitch:         {"switch", terminator},
	OpIndirectBr:     {"indirectbr", terminator},
	OpCallBr:         {"callbr", terminator | call},
	OpInvoke:         {"invoke", terminator | call},
	OpResume:         {"resume", terminator},
	OpUnreachable:    {"unreachable", terminator},
	OpAdd:            {"add", binary | pure | commutative | integers | two},
	OpSub:            {"sub", binary | pure | integers | two},
	OpMul:            {"mul", binary | pure | commutative | integers | two},
	OpUDiv:           {"udiv", binary | integers | two | division},
	OpSDiv:           {"sdiv", binary | integers | two | division},
	OpURem:           {"urem", binary | integers | two | division},
	OpSRem:           {"srem", binary | integers | two | division},
	OpShl:            {"shl", binary | pure | integers | two},
	OpLShr:           {"lshr", binary | pure | integers | two},
	OpAShr:           {"ashr", binary | pure | integers | two},
	OpAnd:            {"and", binary | pure | commutative | integers | two},
	OpOr:             {"or", binary | pure | commutative | integers | two},
	OpXor:            {"xor", binary | pure | commutative | integers | two},
	OpFAdd:           {"fadd", binary | pure | commutative | constrainable | floats | two},
	OpFSub:           {"fsub", binary | pure | constrainable | floats | two},
	OpFMul:           {"fmul", binary | pure | commutative | constrainable | floats | two},
	OpFDiv:           {"fdiv", binary | pure | constrainable | floats | two},
	OpFRem:           {"frem", binary | pure | constrainable | floats | two},
	OpTrunc:          {"trunc", cast | pure | laneWise},
	OpZExt:           {"zext", cast | pure | laneWise},
	OpSExt:           {"sext", cast | pure | laneWise},
	OpFPTrunc:        {"fptrunc", cast | pure | constrainable | laneWise},
	OpFPExt:          {"fpext", cast | pure | constrainable | laneWise},
	OpFPToUI:         {"fptoui", cast | pure | constrainable | laneWise},
	OpFPToSI:         {"fptosi", cast | pure | constrainable | laneWise},
	OpUIToFP:         {"uitofp", cast | pure | constrainable | laneWise},
	OpSIToFP:         {"sitofp", cast | pure | constrainable | laneWise},
	OpPtrToInt:       {"ptrtoint", cast | pure | laneWise},
	OpIntToPtr:       {"inttoptr", cast | pure | laneWise},
	OpBitcast:        {"bitcast", cast | pure},
	OpFNeg:           {"fneg", pure | floats},
	OpICmp:           {"icmp", pure | laneWise},
	OpFCmp:           {"fcmp", pure | constrainable | laneWise},
	OpSelect:         {"select", pure | laneWise},
	OpFreeze:         {"freeze", pure | laneWise},
	OpPhi:            {"phi", 0},
	OpCall:           {"call", call},
	OpLandingPad:     {"landingpad", effect},
	OpExtractElement: {"extractelement", pure | members},
	OpInsertElement:  {"insertelement", pure | members},
	OpShuffleVector:  {"shufflevector", pure | members},
	OpExtractValue:   {"extractvalue", pure | members},
	OpInsertValue:    {"insertvalue", pure | members},
	OpAlloca:         {"alloca", memory},
	OpGEP:            {"getelementptr", pure | memory},
	OpLoad:           {"load", reads | memory},
	OpStore:          {"store", writes | memory},
	OpFence:          {"fence", reads | writes | memory},
	OpCmpXchg:        {"cmpxchg", reads | writes | memory},
	OpAtomicRMW:      {"atomicrmw", reads | writes | memory},
	OpSMin:           {"llvm.smin", intrinsic | pure | commutative | integers | two},
	OpSMax:           {"llvm.smax", intrinsic | pure | commutative | integers | two},
	OpUMin:           {"llvm.umin", intrinsic | pure | commutative | integers | two},
	OpUMax:           {"llvm.umax", intrinsic | pure | commutative | integers | two},
	OpAbs:            {"llvm.abs", intrinsic | pure | integers},
	OpCtlz:           {"llvm.ctlz", intrinsic | pure | integers},
	OpCttz:           {"llvm.cttz", intrinsic | pure | integers},
	OpCtpop:          {"llvm.ctpop", intrinsic | pure | integers},
	OpBSwap:          {"llvm.bswap", intrinsic | pure | integers},
	OpBitReverse:     {"llvm.bitreverse", intrinsic | pure | integers},
	OpFShl:           {"llvm.fshl", intrinsic | pure | integers | three},
	OpFShr:           {"llvm.fshr", intrinsic | pure | integers | three},
	OpSCmp:           {"llvm.scmp", intrinsic | pure | laneWise},
	OpUCmp:           {"llvm.ucmp", intrinsic | pure | laneWise},
	OpSAddSat:        {"llvm.sadd.sat", intrinsic | pure | commutative | integers | two},
	OpUAddSat:        {"llvm.uadd.sat", intrinsic | pure | commutative | integers | two},
	OpSSubSat:        {"llvm.ssub.sat", intrinsic | pure | integers | two},
	OpUSubSat:        {"llvm.usub.sat", intrinsic | pure | integers | two},
	OpSAddOverflow:   {"llvm.sadd.with.overflow", intrinsic | pure | commutative | overflow},
	OpUAddOverflow:   {"llvm.uadd.with.overflow", intrinsic | pure | commutative | overflow},
	OpSSubOverflow:   {"llvm.ssub.with.overflow", intrinsic | pure | overflow},
	OpUSubOverflow:   {"llvm.usub.with.overflow", intrinsic | pure | overflow},
	OpSMulOverflow:   {"llvm.smul.with.overflow", intrinsic | pure | commutative | overflow},
	OpUMulOverflow:   {"llvm.umul.with.overflow", intrinsic | pure | commutative | overflow},
	OpFAbs:           {"llvm.fabs", intrinsic | pure | floats},
	OpCopySign:       {"llvm.copysign", intrinsic | pure | floats | two},
	OpSqrt:           {"llvm.sqrt", intrinsic | pure | constrainable | floats},
	OpFMA:            {"llvm.fma", intrinsic | pure | constrainable | floats | three},
	OpFMulAdd:        {"llvm.fmuladd", intrinsic | pure | constrainable | floats | three},
	OpMinNum:         {"llvm.minnum", intrinsic | pure | constrainable | floats | two},
	OpMaxNum:         {"llvm.maxnum", intrinsic | pure | constrainable | floats | two},
	OpFloor:          {"llvm.floor", intrinsic | pure | constrainable | floats},
	OpCeil:           {"llvm.ceil", intrinsic | pure | constrainable | floats},
	OpRint:           {"llvm.rint", intrinsic | pure | constrainable | floats},
	OpNearbyInt:      {"llvm.nearbyint", intrinsic | pure | constrainable | floats},
	OpRound:          {"llvm.round", intrinsic | pure | constrainable | floats},
	OpFTrunc:         {"llvm.trunc", intrinsic | pure | constrainable | floats},
	OpIsFPClass:      {"llvm.is.fpclass", intrinsic | pure | laneWise},
	OpConstrained:    {"llvm.experimental.constrained", intrinsic | reads | writes},
	OpReduceAdd:      {"llvm.vector.reduce.add", intrinsic | pure | reduction},
	OpReduceMul:      {"llvm.vector.reduce.mul", intrinsic | pure | reduction},
	OpReduceAnd:      {"llvm.vector.reduce.and", intrinsic | pure | reduction},
	OpReduceOr:       {"llvm.vector.reduce.or", intrinsic | pure | reduction},
	OpReduceXor:      {"llvm.vector.reduce.xor", intrinsic | pure | reduction},
	OpReduceSMin:     {"llvm.vector.reduce.smin", intrinsic | pure | reduction},
	OpReduceSMax:     {"llvm.vector.reduce.smax", intrinsic | pure | reduction},
	OpReduceUMin:     {"llvm.vector.reduce.umin", intrinsic | pure | reduction},
	OpReduceUMax:     {"llvm.vector.reduce.umax", intrinsic | pure | reduction},
	OpReduceFAdd:     {"llvm.vector.reduce.fadd", intrinsic | pure | reduction},
	OpReduceFMul:     {"llvm.vector.reduce.fmul", intrinsic | pure | reduction},
	OpMemcpy:         {"llvm.memcpy", intrinsic | reads | writes | memory},
	OpMemmove:        {"llvm.memmove", intrinsic | reads | writes | memory},
	OpMemset:         {"llvm.memset", intrinsic | writes | memory},
	OpLifetimeStart:  {"llvm.lifetime.start", intrinsic | writes | memory},
	OpLifetimeEnd:    {"llvm.lifetime.end", intrinsic | writes | memory},
	OpStackSave:      {"llvm.stacksave", intrinsic | reads | memory},
	OpStackRestore:   {"llvm.stackrestore", intrinsic | reads | writes | memory},
	OpVAStart:        {"llvm.va_start", intrinsic | reads | writes | memory},
	OpVAEnd:          {"llvm.va_end", intrinsic | reads | writes | memory},
	OpVACopy:         {"llvm.va_copy", intrinsic | reads | writes | memory},
	OpLoadRelative:   {"llvm.load.relative", intrinsic | reads},
	OpPrefetch:       {"llvm.prefetch", intrinsic | effect},
	OpFrameAddress:   {"llvm.frameaddress", intrinsic},
	OpReturnAddress:  {"llvm.returnaddress", intrinsic},
	OpExpect:         {"llvm.expect", intrinsic | pure | integers | two},
	OpAssume:         {"llvm.assume", intrinsic | effect},
	OpIsConstant:     {"llvm.is.constant", intrinsic},
	OpObjectSize:     {"llvm.objectsize", intrinsic},
	OpTrap:           {"llvm.trap", intrinsic | effect},
	OpDebugTrap:      {"llvm.debugtrap", intrinsic | effect},
	OpUMulHigh:       {"gocc.umulhigh", intrinsic | pure | commutative | integers | two},
	OpSMulHigh:       {"gocc.smulhigh", intrinsic | pure | commutative | integers | two},
	OpPart:           {"gocc.part", intrinsic | pure},
	OpJoin:           {"gocc.join", intrinsic | pure},
	OpPin:            {"gocc.pin", intrinsic | effect},
	OpTarget:         {"gocc.target", intrinsic | pure},
	OpTargetAccess:   {"gocc.target.access", intrinsic | reads | writes},
	OpMaskedLoad:     {"llvm.masked.load", intrinsic | reads | masked},
	OpMaskedStore:    {"llvm.masked.store", intrinsic | writes | masked},
	OpGather:         {"llvm.masked.gather", intrinsic | reads | masked},
	OpScatter:        {"llvm.masked.scatter", intrinsic | writes | masked},
	OpTypeID:         {"llvm.eh.typeid.for", intrinsic},
	OpNamed:          {"gocc.named", intrinsic | pure | named},
	OpNamedAccess:    {"gocc.named.access", intrinsic | reads | writes | named},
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

// IsInstruction reports whether op is that of an instruction, and not of a constant or a parameter.
func (op Op) IsInstruction() bool { return !op.is(constant | noInstruction) }

// IsLaneWise reports whether op, given vectors, computes each lane of its result from the same lane of each operand.
func (op Op) IsLaneWise() bool { return op.is(integers | floats | laneWise) }

// IsDivision reports whether op yields an integer quotient or remainder.
func (op Op) IsDivision() bool { return op.is(division) }

// IsReduction reports whether op combines the lanes of a vector into one.
func (op Op) IsReduction() bool { return op.is(reduction) }

// ReportsOverflow reports whether op yields a pair: the result of some arithmetic, and whether that has overflowed.
func (op Op) ReportsOverflow() bool { return op.is(overflow) }

// MovesMembers reports whether op extracts, inserts or shuffles lanes or members.
func (op Op) MovesMembers() bool { return op.is(members) }

// ConcernsMemory reports whether op is alloca, getelementptr, or an instruction or intrinsic that is about an address.
func (op Op) ConcernsMemory() bool { return op.is(memory) }
