package driver

import (
	"fmt"
	"slices"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/toolchain"
)

// clangVersion is the clang that gocc passes for. Build systems take the first
// number that --version prints, and choose their flags by it.
const clangVersion = "22.1.8"

// banner is what --version prints. Build scripts know a compiler by the words "clang version", which a vendor's name may precede.
func (o *ccOptions) banner() string {
	return "gocc clang version " + clangVersion + "\nTarget: " + o.tools.Triple() + "\nThread model: posix\ngocc " + version
}

// queryFlags ask a question in place of compiling.
func (o *ccOptions) queryFlags() []flags.Flag {
	query := func(specification, help string, reply func(value string) string) flags.Flag {
		return flags.Do(specification, help, func(value string) {
			o.query = func(*toolchain.Session) (string, error) { return reply(value), nil }
		})
	}
	fixed := func(text string) func(string) string { return func(string) string { return text } }
	file := func(name string) string {
		path, _ := o.tools.File(name)
		return path
	}
	return []flags.Flag{
		query("--version", "Print the version.", func(string) string { return o.banner() }),
		query("-dumpversion | -dumpfullversion", "Print the version of clang that gocc passes for.", fixed(clangVersion)),
		query("-dumpmachine | -print-target-triple | --print-target-triple", "Print the target.", func(string) string { return o.tools.Triple() }),
		query("-print-search-dirs | --print-search-dirs", "Print where programs and libraries are looked for.", func(string) string {
			return "programs: =" + strings.Join(o.tools.ProgramDirs(), ":") + "\nlibraries: =" + strings.Join(o.tools.LibraryDirs(), ":")
		}),
		query("-print-prog-name=<NAME> | --print-prog-name=<NAME>", "Print the path of a program, such as ld.", func(name string) string {
			path, _ := o.tools.Program(name, "")
			return path
		}),
		flags.Do("-print-file-name=<NAME> | --print-file-name=<NAME>", "Print the path of a library or start file.", func(name string) {
			switch name {
			case poolArchive:
				o.query = buildPoolArchive
			case coverageArchive:
				o.query = buildCoverageArchive
			default:
				o.query = func(*toolchain.Session) (string, error) { return file(name), nil }
			}
		}),
		query("-print-libgcc-file-name | --print-libgcc-file-name", "Print the path of libgcc.", func(string) string { return file("libgcc.a") }),
		query("-print-sysroot | --print-sysroot", "Print the value of --sysroot.", func(string) string { return o.tools.Sysroot }),
		query("-print-multiarch | --print-multiarch", "", func(string) string { return o.tools.Multiarch() }),
		query("-print-multi-os-directory | --print-multi-os-directory", "", fixed("../lib")),
		query("-print-multi-directory | --print-multi-directory", "", fixed(".")),
		query("-print-multi-lib | --print-multi-lib", "", fixed(".;")),
	}
}

// searchList describes the header search path in the words that CMake and
// Meson look for. gocc's own headers are in no directory, so they are not listed.
func (o *ccOptions) searchList() string {
	pp := &o.frontend.Preprocess
	var b strings.Builder
	list := func(heading string, dirs []string) {
		fmt.Fprintf(&b, "#include %s search starts here:\n", heading)
		for _, dir := range dirs {
			fmt.Fprintf(&b, " %s\n", dir)
		}
	}
	list(`"..."`, pp.QuoteDirs)
	list("<...>", slices.Concat(pp.IncludeDirs, pp.SystemDirs, pp.StandardDirs))
	return b.String() + "End of search list.\n"
}
