// Package toolchain finds and runs what gocc takes from the system: the
// assembler, the linker, the C library and libgcc. It also owns the files that
// a run creates, so that none is left behind by a failure or an interrupt.
package toolchain

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Toolchain says where to look.
type Toolchain struct {
	Target    string   // --target; empty means that of the C library which is found
	Sysroot   string   // --sysroot
	GCCPrefix string   // --gcc-toolchain
	GCCDir    string   // --gcc-install-dir
	Prefixes  []string // -B: searched first for programs and start files
}

// ExpandSysroot replaces a leading = or $SYSROOT in the name of a directory.
func (t *Toolchain) ExpandSysroot(dir string) string {
	for _, mark := range []string{"=", "$SYSROOT"} {
		if rest, ok := strings.CutPrefix(dir, mark); ok {
			return t.Sysroot + rest
		}
	}
	return dir
}

// IncludeDirs returns the directories of the system's headers.
func (t *Toolchain) IncludeDirs() []string {
	library := t.libc(nil)
	own := "/usr/include/" + library.multiarch()
	// Where musl is a guest, the other directories are glibc's.
	if library == musl && t.existing(own, "/usr/include/"+glibc.multiarch()) != nil {
		return t.existing(own)
	}
	return t.existing("/usr/local/include", own, "/include", "/usr/include")
}

// LibraryDirs returns the directories of start files and libraries.
func (t *Toolchain) LibraryDirs() []string { return t.libraryDirs(t.libc(nil)) }

func (t *Toolchain) libraryDirs(c libc) []string {
	return slices.Concat(t.Prefixes, t.libgcc(c).dirs(), t.systemDirs(c), EnvironmentPath("LIBRARY_PATH"))
}

// systemDirs returns the directories of the libraries that go with a C library.
func (t *Toolchain) systemDirs(c libc) []string {
	own := t.existing("/usr/lib/"+c.multiarch(), "/lib/"+c.multiarch())
	if c == musl && own != nil {
		return own
	}
	return append(own, t.existing("/usr/lib64", "/lib64", "/usr/lib", "/lib")...)
}

// ProgramDirs returns the directories that programs are looked for in.
func (t *Toolchain) ProgramDirs() []string {
	return append(slices.Clone(t.Prefixes), filepath.SplitList(os.Getenv("PATH"))...)
}

// EnvironmentPath returns the directories that a variable lists. An empty element is the current one.
func EnvironmentPath(variable string) []string {
	dirs := filepath.SplitList(os.Getenv(variable))
	for i, dir := range dirs {
		dirs[i] = cmp.Or(dir, ".")
	}
	return dirs
}

// existing returns those of dirs that are present under the sysroot.
func (t *Toolchain) existing(dirs ...string) []string {
	var found []string
	for _, dir := range dirs {
		if dir = filepath.Join(t.Sysroot, dir); exists(dir) {
			found = append(found, dir)
		}
	}
	return found
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// File returns the path of a start file or library, and whether it exists.
func (t *Toolchain) File(name string) (string, bool) { return findIn(t.LibraryDirs(), name) }

func findIn(dirs []string, name string) (string, bool) {
	for _, dir := range dirs {
		if path := filepath.Join(dir, name); exists(path) {
			return path, true
		}
	}
	return name, false
}

// Program returns the path of a program. If there is none, the error names
// the package to install.
func (t *Toolchain) Program(name, pkg string) (string, error) {
	for _, prefix := range t.Prefixes {
		// A prefix is a directory, or the start of a name such as x86_64-linux-gnu-ld.
		for _, path := range []string{strings.TrimSuffix(prefix, "/") + "/" + name, prefix + name} {
			if _, err := exec.LookPath(path); err == nil {
				return path, nil
			}
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return name, fmt.Errorf("cannot find the program '%s'; install the %s package", name, pkg)
	}
	return path, nil
}

// AssembleCommand returns the command that assembles input, or standard input
// if that is "-", into output.
func (t *Toolchain) AssembleCommand(input, output string, extra []string) ([]string, error) {
	as, err := t.Program("as", "binutils")
	return slices.Concat([]string{as, "--64"}, extra, []string{"-o", output, input}), err
}
