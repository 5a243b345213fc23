package text

import (
	"strings"

	"gocc/ir"
)

// isFromFirstRelease reports whether release 0.1.0 wrote source. Only that starts a
// file with the name of its source: LLVM and later releases put a comment first.
func isFromFirstRelease(source string) bool { return strings.HasPrefix(source, "source_filename = ") }

// forgetInferences drops the facts that the first release inferred under looser definitions
// than those of package ir: it took a compared address for not captured, a call of malloc for
// one that leaves errno alone, and a loop around any call for finite. Nothing says which
// facts were inferred, so all of those kinds go. Forgetting a fact is always safe, and the
// pipeline infers the true ones again.
func forgetInferences(m *ir.Module) {
	for _, g := range m.Globals() {
		f := g.Func
		if f == nil {
			continue
		}
		isDeclaredConst := f.IsDeclaration() && f.Attrs.Memory == ir.NoMemory
		if !isDeclaredConst {
			f.Attrs = withoutInferences(f.Attrs)
		}
		for v := range f.Instrs() {
			if v.Op == ir.OpCall && v.Arg(0).Op != ir.OpInlineAsm {
				v.SetCallAttrs(withoutInferences(v.CallAttrs()))
			}
		}
	}
}

func withoutInferences(attrs ir.Attributes) ir.Attributes {
	attrs.Memory = 0
	attrs.Func &^= ir.WillReturn
	for i, param := range attrs.Params {
		if param.Flags&ir.NoCapture != 0 {
			param.Flags &^= ir.NoCapture
			attrs = attrs.WithParam(i, param)
		}
	}
	return attrs
}
