package driver

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"gocc/cmd/internal/toolchain"
)

// runtimeOptions returns options for compiling a runtime, which the user's own flags must not affect.
func runtimeOptions(args ...string) (*ccOptions, error) {
	o := newCCOptions()
	if err := o.command().Parse(append(args, "-O2")); err != nil {
		return nil, err
	}
	return o, o.finish()
}

// buildRuntimeArchive returns the path of a runtime's archive in the user's cache, and makes it if it is not there.
func buildRuntimeArchive(session *toolchain.Session, name, text string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "gocc", fmt.Sprintf("%s-%.8x", version, sha256.Sum256([]byte(text))))
	path := filepath.Join(dir, name)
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
	source, object, archive := filepath.Join(work, "runtime.c"), filepath.Join(work, "runtime.o"), filepath.Join(work, name)
	if err := os.WriteFile(source, []byte(text), 0o666); err != nil {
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
