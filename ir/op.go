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
	OpPhi            // a value for each predecessor
	OpCall           // callee, arguments...
	OpLandingPad     // clauses...: a pointer catches that type, and an array of them is a filter; see IsCleanup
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
	// OpTargetAccess is like OpTarget for an operation that reads or writes memory, or the machine's state.
	OpTargetAccess

	// Accesses to the lanes that a mask picks. The other lanes touch no memory, and no alignment is assumed.
	OpMaskedLoad  // pointer, mask, the lanes to yield elsewhere
	OpMaskedStore // value, pointer, mask
	OpGather      // pointers, mask, the lanes to yield elsewhere
	OpScatter     // value, pointers, mask: from the first lane to the last

	// An intrinsic that only the back end knows, by its [Value.IntrinsicName]. Its constant operands must stay constant.
	OpNamed       // operands...
	OpNamedAccess // operands...: one that reads or writes memory, or the machine's state

	OpTypeID // constant pointer: the number that this function's landingpads yield for that type

	numOps
)
