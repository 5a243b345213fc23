package toolchain

import (
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A libc is a C library, by the last word of its triples.
type libc string

const (
	glibc libc = "gnu"
	musl  libc = "musl"
)

// multiarch is the subdirectory that Debian keeps the library's files in.
func (c libc) multiarch() string { return "x86_64-linux-" + string(c) }

func (c libc) loader() string {
	if c == musl {
		return "/lib/ld-musl-x86_64.so.1"
	}
	return "/lib64/ld-linux-x86-64.so.2"
}

// libcOf returns the C library of a triple, or "" if gocc does not compile for that triple.
// Vendors differ: x86_64-linux-gnu, x86_64-redhat-linux, x86_64-alpine-linux-musl.
func libcOf(triple string) libc {
	_, environment, isLinux := strings.Cut(triple, "-linux")
	if !isLinux || !strings.HasPrefix(triple, "x86_64-") {
		return ""
	}
	return map[string]libc{"": glibc, "-gnu": glibc, "-musl": musl}[environment]
}

// IsTarget reports whether gocc compiles for a triple.
func IsTarget(triple string) bool { return libcOf(triple) != "" }

// Triple returns the name of the target.
func (t *Toolchain) Triple() string { return "x86_64-pc-linux-" + string(t.libc(nil)) }

// Multiarch returns Debian's name for the target.
func (t *Toolchain) Multiarch() string { return t.libc(nil).multiarch() }

// libc returns the C library that a link gets, if it searches dirs first. The file that -lc would
// find has the last word, since a program with one library's loader and another's code cannot start.
func (t *Toolchain) libc(dirs []string) libc {
	named := libcOf(t.Target)
	if named == "" {
		named = glibc
		if t.existing(glibc.loader()) == nil && t.hasMuslLoader() {
			named = musl
		}
	}
	path, ok := findIn(slices.Concat(dirs, t.Prefixes, t.systemDirs(named)), "libc.so")
	switch {
	case !ok:
		return named
	case isELF(path):
		return musl
	}
	return glibc // whose libc.so is a linker script
}

// hasMuslLoader also counts a link that leads nowhere, as an absolute one does when seen from outside its sysroot.
func (t *Toolchain) hasMuslLoader() bool {
	_, err := os.Lstat(filepath.Join(t.Sysroot, musl.loader()))
	return err == nil
}

func isELF(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	var magic [len(elf.ELFMAG)]byte
	_, _ = f.Read(magic[:]) // the linker will report a file that cannot be read
	_ = f.Close()
	return string(magic[:]) == elf.ELFMAG
}

// A libgcc is an installation of gcc's runtime.
type libgcc struct {
	dir string // PREFIX/lib/gcc/TRIPLE/VERSION; empty if there is none
	// isForeign says that it was built for another C library. Its archives will still do, but not libgcc_s.so.
	isForeign bool
}

// dirs returns its directory, and those in which a cross compiler keeps libgcc_s.so.
func (g libgcc) dirs() []string {
	if g.dir == "" {
		return nil
	}
	dirs := []string{g.dir}
	target := filepath.Join(g.dir, "../../../..", filepath.Base(filepath.Dir(g.dir)))
	for _, dir := range []string{target + "/lib64", target + "/lib"} {
		if !g.isForeign && exists(dir+"/libgcc_s.so.1") {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// libgcc returns the newest installation for c. Debian has none for musl, which there borrows that of glibc.
func (t *Toolchain) libgcc(c libc) libgcc {
	if t.GCCDir != "" {
		owner := libcOf(filepath.Base(filepath.Dir(filepath.Clean(t.GCCDir))))
		return libgcc{t.GCCDir, owner != "" && owner != c}
	}
	if dir := t.newestGCCDir(c); dir != "" || c == glibc {
		return libgcc{dir: dir}
	}
	return libgcc{t.newestGCCDir(glibc), true}
}

func (t *Toolchain) newestGCCDir(c libc) string {
	prefixes := t.existing("/usr", "/usr/local")
	if t.GCCPrefix != "" {
		prefixes = []string{t.GCCPrefix}
	}
	var newest string
	var newestVersion []int
	for _, prefix := range prefixes {
		for _, root := range []string{"lib/gcc", "lib64/gcc", "lib/gcc-cross"} {
			found, _ := filepath.Glob(filepath.Join(prefix, root, "x86_64*/*/crtbegin.o"))
			for _, file := range found {
				dir := filepath.Dir(file)
				v := version(filepath.Base(dir))
				isNewer := newest == "" || slices.Compare(v, newestVersion) > 0
				if isNewer && libcOf(filepath.Base(filepath.Dir(dir))) == c {
					newest, newestVersion = dir, v
				}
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
