package driver

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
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

// runtimeOptions returns options for compiling the pool runtime, which the user's own flags must not affect.
func runtimeOptions(args ...string) (*ccOptions, error) {
	o := newCCOptions()
	if err := o.command().Parse(append(args, "-O2")); err != nil {
		return nil, err
	}
	return o, o.finish()
}

// allocatePools carries out -fpoolalloc on the whole program. It adds the runtime as IR, so that its fast paths can be inlined.
func allocatePools(c *compilation, m *ir.Module, code codegen.Options) (*ir.Module, error) {
	pb, err := c.passBuilder(os.Stderr, code)
	if err != nil {
		return nil, err
	}
	// The analysis is more exact once local variables are values.
	pipeline, err := pb.ParsePipeline("function(sroa,early-cse,simplifycfg,instcombine),elim-avail-extern,globaldce,poolalloc")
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

// buildPoolArchive returns the path of the runtime's archive in the user's cache, and makes it if it is not there.
func buildPoolArchive(session *toolchain.Session) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "gocc", fmt.Sprintf("%s-%.8x", version, sha256.Sum256([]byte(pool.Source()))))
	path := filepath.Join(dir, poolArchive)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	// Building beside the archive and renaming lets several compilers do this at once.
	work, err := os.MkdirTemp(dir, "build")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(work) }()
	source, object, archive := filepath.Join(work, "pool.c"), filepath.Join(work, "pool.o"), filepath.Join(work, poolArchive)
	if err := os.WriteFile(source, []byte(pool.Source()), 0o666); err != nil {
		return "", err
	}
	o, err := runtimeOptions("-fPIC", "-c", source, "-o", object)
	if err != nil {
		return "", err
	}
	if err := (&build{o, session}).run(); err != nil {
		return "", err
	}
	ar, err := o.tools.Program("ar", "binutils")
	if err != nil {
		return "", err
	}
	if err := session.Run(toolchain.Command{Args: []string{ar, "rcs", archive, object}, Stdout: os.Stderr, Stderr: os.Stderr}); err != nil {
		return "", err
	}
	return path, os.Rename(archive, path)
}

func usesPools(m *ir.Module) bool {
	return slices.ContainsFunc(m.Globals(), func(g *ir.Global) bool { return strings.HasPrefix(g.Name(), "__gocc_pool_") })
}
