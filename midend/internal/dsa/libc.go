package dsa

import (
	"bytes"

	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// library notes what a call to the C library does, and reports whether that is known.
func (b *builder) library(v *ir.Value) bool {
	switch name := analysis.LibraryCall(v); name {
	case "malloc", "calloc", "aligned_alloc", "memalign":
		b.allocate(v, Heap)
	case "strdup":
		b.allocate(v, Heap|Bytes)
		b.usesBytes(v)
	case "realloc":
		b.allocate(v, Heap|Freed)
		unify(b.cell(v), b.cell(v.Arg(1)))
	case "free":
		b.cell(v.Arg(1)).mark(Freed|b.extra, "")
	case "memcpy", "memmove":
		b.copy(v.Arg(1), v.Arg(2), 1)
		unify(b.cell(v), b.cell(v.Arg(1)))
	case "memset":
		b.fill(v.Arg(1), v.Arg(2), 1)
		unify(b.cell(v), b.cell(v.Arg(1)))
	case "strchr", "strrchr", "strstr", "strpbrk", "memchr", "stpcpy":
		b.cell(v.Arg(1)).index(1)
		fallthrough
	case "strcpy", "strcat", "strncpy", "strncat":
		unify(b.cell(v), b.cell(v.Arg(1)))
		fallthrough
	case "strlen", "strnlen", "strcmp", "strncmp", "memcmp", "bcmp", "strspn", "strcspn", "puts":
		b.usesBytes(v)
	case "printf", "fprintf", "sprintf", "snprintf":
		if !printsNoPointer(v.Arg(len(v.ElemType.Params))) {
			return false
		}
		b.usesBytes(v)
	case "fread", "fwrite":
		b.usesBytes(v)
	default:
		return false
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
