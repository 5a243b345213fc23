package dsa

import (
	"bytes"

	"gocc/ir"
	"gocc/ir/libc"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// library notes what a call to the C library does, and reports whether that is known.
func (b *builder) library(v *ir.Value) bool {
	known := libc.Lookup(analysis.LibraryCall(v))
	if known == nil || known.Traits == 0 {
		return false
	}
	has := func(traits libc.Traits) bool { return known.Traits&traits == traits }
	if has(libc.Formats) && !printsNoPointer(v.Arg(len(v.ElemType.Params))) {
		return false
	}
	switch {
	case has(libc.Allocates | libc.Frees):
		b.allocate(v, Heap|Freed)
		b.cell(v).noteCopy()
		unify(b.cell(v), b.cell(v.Arg(1)))
	case has(libc.Allocates | libc.Bytewise):
		b.allocate(v, Heap|Bytes)
	case has(libc.Allocates):
		b.allocate(v, Heap)
	case has(libc.Frees):
		b.cell(v.Arg(1)).mark(Freed|b.extra, "")
	case has(libc.Copies):
		b.copy(v.Arg(1), v.Arg(2), 1)
	case has(libc.Fills):
		b.fill(v.Arg(1), v.Arg(2), 1)
	}
	if has(libc.ReturnsInside) {
		b.cell(v.Arg(1)).index(1)
	}
	if has(libc.ReturnsInside) || has(libc.ReturnsFirst) {
		unify(b.cell(v), b.cell(v.Arg(1)))
	}
	if has(libc.Bytewise) {
		b.usesBytes(v)
	}
	return true
}

func (b *builder) usesBytes(call *ir.Value) {
	for i := 1; i < call.NumArgs(); i++ {
		b.cell(call.Arg(i)).mark(Bytes, "")
	}
}

// printsNoPointer reports whether format is known to have no %p, whose output may be read back as a pointer (C17 7.21.6.2p12).
func printsNoPointer(format *ir.Value) bool {
	contents := match.ConstantContents(format)
	if contents == nil || contents.Op != ir.OpConstData {
		return false
	}
	for _, conversion := range bytes.Split(contents.Data(), []byte("%"))[1:] {
		if bytes.HasPrefix(bytes.TrimLeft(conversion, "-+ #0123456789.*$'"), []byte("p")) {
			return false
		}
	}
	return true
}
