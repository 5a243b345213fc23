package driver

import (
	"os"
	"slices"
	"strings"

	"gocc/cmd/internal/toolchain"
	"gocc/codegen"
	"gocc/frontend"
	"gocc/ir"
	"gocc/runtime/pool"
)

// poolArchive is the pool runtime, for those who link by hand.
const poolArchive = "libpoolalloc_rt.a"

// allocatePools carries out -fpoolalloc on the whole program. It adds the runtime as IR, so that its fast paths can be inlined.
func allocatePools(c *compilation, m *ir.Module, code codegen.Options, alone bool) (*ir.Module, error) {
	pb, err := c.passBuilder(os.Stderr, code)
	if err != nil {
		return nil, err
	}
	// The analysis is more exact once local variables are values.
	passes := "function(sroa,early-cse,simplifycfg,instcombine),elim-avail-extern,globaldce,poolalloc"
	if alone {
		passes += "<alone>"
	}
	pipeline, err := pb.ParsePipeline(passes)
	if err != nil {
		return nil, err
	}
	if err := c.optimize(pb, pipeline, m); err != nil || !usesPools(m) {
		return m, err
	}
	model := "-fPIE"
	if code.Relocation == codegen.PIC {
		model = "-fPIC"
	}
	o, err := runtimeOptions(model)
	if err != nil {
		return nil, err
	}
	runtime, err := frontend.Compile("<pool runtime>", pool.Source(), &o.frontend, c.rep)
	if err != nil {
		return nil, err
	}
	var entryPoints []string
	for f := range runtime.Funcs() {
		if !f.IsLocal() {
			entryPoints = append(entryPoints, f.Name())
		}
	}
	if m, err = ir.Link(m.SourceFile, m, runtime); err != nil {
		return nil, err
	}
	for _, name := range entryPoints {
		g := m.Lookup(name)
		g.Linkage, g.DSOLocal = ir.Internal, true
	}
	return m, nil
}

func buildPoolArchive(session *toolchain.Session) (string, error) {
	return buildRuntimeArchive(session, poolArchive, pool.Source())
}

func usesPools(m *ir.Module) bool {
	return slices.ContainsFunc(m.Globals(), func(g *ir.Global) bool { return strings.HasPrefix(g.Name(), "__gocc_pool_") })
}
