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
	"strconv"
	"strings"
)

// Triple names the one target.
const Triple = "x86_64-pc-linux-gnu"

// multiarch is the subdirectory that Debian keeps the target's files in.
const multiarch = "x86_64-linux-gnu"

// A Toolchain says where to look.
type Toolchain struct {
	Sysroot  string   // --sysroot
	Prefixes []string // -B: searched first for programs and start files
}

// IncludeDirs returns the directories of the system's headers.
func (t *Toolchain) IncludeDirs() []string {
	return t.existing("/usr/local/include", "/usr/include/"+multiarch, "/usr/include")
}

// LibraryDirs returns the directories of start files and libraries.
func (t *Toolchain) LibraryDirs() []string {
	dirs := slices.Clone(t.Prefixes)
	if dir := t.gccDir(); dir != "" {
		dirs = append(dirs, dir)
	}
	dirs = append(dirs, t.existing("/usr/lib/"+multiarch, "/lib/"+multiarch, "/usr/lib64", "/lib64", "/usr/lib", "/lib")...)
	return append(dirs, EnvironmentPath("LIBRARY_PATH")...)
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

// gccDir returns the newest directory that holds libgcc, or "". Distributions
// differ in the vendor's name and in lib or lib64.
func (t *Toolchain) gccDir() string {
	var newest string
	var newestVersion []int
	for _, root := range t.existing("/usr/lib/gcc", "/usr/lib64/gcc", "/usr/local/lib/gcc", "/usr/lib/gcc-cross") {
		found, _ := filepath.Glob(root + "/x86_64*linux*/*/crtbegin.o")
		for _, file := range found {
			dir := filepath.Dir(file)
			if v := version(filepath.Base(dir)); newest == "" || slices.Compare(v, newestVersion) > 0 {
				newest, newestVersion = dir, v
			}
		}
	}
	return newest
}

func version(text string) []int {
	var parts []int
	for part := range strings.SplitSeq(text, ".") {
		n, _ := strconv.Atoi(part)
		parts = append(parts, n)
	}
	return parts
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
	if path, ok := findIn(t.Prefixes, name); ok {
		return path, nil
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
