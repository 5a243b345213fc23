// Package ir is gocc's in-memory LLVM IR, with opaque pointers.
//
// A [Module] holds globals, a [Func] holds blocks, and a [Block] holds
// instructions. Instructions, parameters and constants are all a [Value], told
// apart by their [Op]. A [Builder] creates instructions and [Verify] checks them.
//
// The model differs from LLVM's classes in three ways:
//
//   - An intrinsic is an opcode, not a call: llvm.smax is [OpSMax].
//   - A block owns its edges. A terminator has no block operands, and operand i
//     of a phi belongs to predecessor i of its block.
//   - Types and scalar constants are interned for the life of the process, so
//     they compare with == and there is no context to pass around.
//
// Only instructions and parameters have use lists. Everything else is immutable
// to a function pass, which is what lets functions be optimized in parallel.
package ir
