// Package text reads and prints LLVM's assembly language, and its bitcode.
//
// What [Print] writes, LLVM 22 accepts. [Parse] takes that, and what clang 14
// to 22 emit: it carries the attributes and metadata that mean nothing to gocc, and
// refuses anything whose meaning it would have to guess. Names and numbers
// survive the round trip, so a diff across one pass shows that pass alone.
//
// Bitcode is only another spelling. It becomes text before it is read, and is
// made from the text that is printed, so both forms mean the same.
package text
