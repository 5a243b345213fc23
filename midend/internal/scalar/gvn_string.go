package scalar

import (
	"gocc/ir"
	"gocc/midend/analysis"
	"gocc/midend/internal/match"
)

// stringOperands lists the operands of library calls that are only read, up to their terminator. Nothing
// that these calls do or return depends on where such a string lies.
var stringOperands = map[string][]int{"strlen": {1}, "strcmp": {1, 2}, "strncmp": {1, 2}, "strcpy": {2}, "strcat": {2}}

// useConstantStrings gives a library call the constant that a string was copied from, which lets it be folded:
//
//	memcpy(s, "text", 5); strlen(s)   =>   memcpy(s, "text", 5); strlen("text")
func (g *numbering) useConstantStrings(call *ir.Value) {
	for _, i := range stringOperands[analysis.LibraryCall(call)] {
		if original := g.constantBehind(call.Arg(i), g.memory.Before(call)); original != nil {
			call.SetArg(i, original)
			call.SetCallAttrs(call.CallAttrs().WithParam(i-1, ir.ParamAttrs{})) // they spoke of the copy
			g.stringsFound++
		}
	}
}

// constantBehind returns the address of a constant string that equals the one at p in a state of memory, or nil.
func (g *numbering) constantBehind(p *ir.Value, state *analysis.MemoryState) *ir.Value {
	if p.IsConst() && match.ConstantContents(analysis.UnderlyingObject(p)) != nil {
		return nil
	}
	// The length is not known yet, so the copy must be the last write to any part of the object.
	writer := g.memory.Clobber(g.aa, state, analysis.Location{Pointer: p, Size: analysis.UnknownSize}, 0).Writer
	if writer == nil || writer.Op != ir.OpMemcpy || !writer.IsSimple() {
		return nil
	}
	copied, from := analysis.LocationOf(writer), analysis.SourceOf(writer)
	offset, starts := analysis.LocationAt(p, 1).Within(copied)
	if !starts {
		return nil
	}
	text, known := match.ConstantString(from.Pointer, from.Offset+offset)
	if endsWithin := offset+int64(len(text)) < copied.Size; !known || !endsWithin {
		return nil
	}
	return ir.ConstAddress(ir.Ptr, from.Pointer, from.Offset+offset)
}
