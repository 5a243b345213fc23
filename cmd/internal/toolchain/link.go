package toolchain

import (
	"fmt"
	"path/filepath"
	"slices"
)

// A Link describes one run of the linker.
type Link struct {
	Output string
	Inputs []string // objects, libraries and linker flags, in order
	Dirs   []string // -L
	Linker string   // -fuse-ld: a flavour such as gold, or a path

	DebugCompression string   // -gz
	Sanitizers       []string // their runtimes, such as asan

	Shared, Relocatable bool
	Static, StaticPIE   bool
	NoPIE               bool
	StaticLibgcc        bool
	ExportDynamic       bool
	Strip               bool
	Threads             bool
	NoStartFiles        bool
	NoDefaultLibs       bool
	NoLibc              bool
	FlushSubnormals     bool // link crtfastmath.o
	Profiled            bool // start the profiler that writes gmon.out
}

// LinkCommand returns the command that carries out l.
func (t *Toolchain) LinkCommand(l *Link) ([]string, error) {
	ld, err := t.linker(l.Linker)
	if err != nil {
		return nil, err
	}
	c := t.libc(l.Dirs)
	if named := libcOf(t.Target); named != "" && named != c && !l.NoDefaultLibs && !l.NoLibc {
		return nil, fmt.Errorf("the C library that would be linked is not that of '%s'; see --sysroot", t.Target)
	}
	dirs := t.libraryDirs(c)
	before, after, err := l.startFiles(dirs)
	if err != nil {
		return nil, err
	}
	sanitizers, err := l.sanitizerRuntimes(dirs)
	if err != nil {
		return nil, err
	}
	command := []string{ld, "-m", "elf_x86_64"}
	if t.Sysroot != "" {
		command = append(command, "--sysroot="+t.Sysroot)
	}
	command = slices.Concat(command, l.modeFlags(c.loader()), []string{"-o", l.Output}, before)
	for _, dir := range slices.Concat(l.Dirs, dirs) {
		if dir != "" { // a bare -L would take the next argument
			command = append(command, "-L"+dir)
		}
	}
	return slices.Concat(command, sanitizers, l.Inputs, l.defaultLibraries(t.libgcc(c)), after), nil
}

func (t *Toolchain) linker(flavour string) (string, error) {
	switch {
	case flavour == "" || flavour == "ld":
		return t.Program("ld", "binutils")
	case filepath.IsAbs(flavour):
		return flavour, nil
	case flavour == "bfd" || flavour == "gold":
		return t.Program("ld."+flavour, "binutils")
	}
	return t.Program("ld."+flavour, flavour)
}

func (l *Link) modeFlags(loader string) []string {
	flags := []string{"--eh-frame-hdr", "--build-id", "--hash-style=gnu"}
	switch {
	case l.Relocatable:
		flags = []string{"-r"}
	case l.Shared:
		flags = append(flags, "-shared")
	case l.StaticPIE:
		flags = append(flags, "-static", "-pie", "--no-dynamic-linker", "-z", "text")
	case l.Static:
		flags = append(flags, "-static")
	case l.NoPIE:
		flags = append(flags, "-dynamic-linker", loader)
	default:
		flags = append(flags, "-pie", "-dynamic-linker", loader)
	}
	if l.ExportDynamic {
		flags = append(flags, "--export-dynamic")
	}
	if l.DebugCompression != "" {
		flags = append(flags, "--compress-debug-sections="+l.DebugCompression)
	}
	if l.Strip {
		flags = append(flags, "-s")
	}
	return flags
}

// startFiles returns the objects that go before and after all others.
func (l *Link) startFiles(dirs []string) (before, after []string, err error) {
	if l.NoStartFiles || l.Relocatable {
		return nil, nil, nil
	}
	entry, begin, end := "Scrt1.o", "crtbeginS.o", "crtendS.o"
	switch {
	case l.Shared:
		entry = ""
	case l.StaticPIE:
		entry = "rcrt1.o"
	case l.Static:
		entry, begin, end = "crt1.o", "crtbeginT.o", "crtend.o"
	case l.NoPIE:
		entry, begin, end = "crt1.o", "crtbegin.o", "crtend.o"
	}
	switch {
	case !l.Profiled || l.Shared:
	case l.StaticPIE:
		entry = "grcrt1.o"
	default:
		entry = "gcrt1.o"
	}
	find := func(name, owner string) string {
		path, ok := findIn(dirs, name)
		if !ok && err == nil {
			err = fmt.Errorf("cannot find '%s', which is part of %s", name, owner)
		}
		return path
	}
	const libc = "the C library; install libc6-dev (Debian, Ubuntu) or glibc-devel (Fedora)"
	const libgcc = "libgcc; install libgcc-N-dev (Debian, Ubuntu) or gcc (Fedora), or see --gcc-toolchain"
	if entry != "" {
		before = append(before, find(entry, libc))
	}
	before = append(before, find("crti.o", libc), find(begin, libgcc))
	if l.FlushSubnormals {
		before = append(before, find("crtfastmath.o", libgcc))
	}
	after = []string{find(end, libgcc), find("crtn.o", libc)}
	return before, after, err
}

func (l *Link) defaultLibraries(runtime libgcc) []string {
	if l.NoDefaultLibs || l.Relocatable {
		return nil
	}
	var libc []string
	if l.Threads {
		libc = append(libc, "-lpthread")
	}
	if !l.NoLibc {
		libc = append(libc, "-lc")
	}
	isStatic := (l.Static || l.StaticPIE) && !l.Shared
	if isStatic || l.StaticLibgcc || runtime.isForeign {
		return slices.Concat([]string{"--start-group", "-lgcc", "-lgcc_eh"}, libc, []string{"--end-group"})
	}
	return slices.Concat([]string{"-lgcc"}, libc, []string{"-lgcc", "--as-needed", "-lgcc_s", "--no-as-needed"})
}
