package x86

import (
	"gocc/codegen/internal/settings"
	"gocc/ir"
)

// isLocal reports whether code can reach g without the global offset table.
func isLocal(g *ir.Global) bool {
	switch {
	case g.Linkage == ir.ExternWeak: // it may be null, which no distance reaches
		return false
	case g.DSOLocal || g.IsLocal() || g.Visibility != ir.DefaultVisibility:
		return true
	}
	isDefinedHere := !g.IsDeclaration() && g.Linkage != ir.AvailableExternally && g.Kind != ir.IFuncSymbol
	return isDefinedHere && !settings.MayBeShared(g.Module())
}

// tlsModel returns the fastest model that g asks for or that the output allows.
func tlsModel(g *ir.Global) ir.TLSModel {
	switch {
	case g.TLS == ir.NotThreadLocal || settings.MayBeShared(g.Module()):
		return g.TLS
	case g.IsDeclaration() && g.Visibility == ir.DefaultVisibility:
		return max(g.TLS, ir.InitialExec)
	}
	return ir.LocalExec
}
