package driver

import (
	"io"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/toolchain"
)

func (o *ccOptions) debugFlags() []flags.Flag {
	f := &o.frontend
	level := func(linesOnly, macros bool) func(string) {
		return func(string) { f.Debug, f.DebugLinesOnly, f.DebugMacros = true, linesOnly, macros }
	}
	return []flags.Flag{
		// As in gcc, -g does not undo -g3.
		flags.Do("-g | -ggdb | -gdwarf | -glldb | -gfull", "Write debugging information, by default as DWARF 5.",
			func(string) { f.Debug, f.DebugLinesOnly = true, false }),
		flags.Do("-g2 | -ggdb2", "The same, and undo -g3.", level(false, false)),
		flags.Do("-g1 | -gline-tables-only", "Describe only lines and inlined calls, which is enough for a backtrace.", level(true, false)),
		flags.Do("-ggdb1 | -gmlt", "", level(true, false)),
		flags.Do("-g3 | -ggdb3", "Describe macros too.", level(false, true)),
		flags.Set("-g0 | -ggdb0", "Write no debugging information.", &f.Debug, false),
		flags.New("-gdwarf-2 | -gdwarf-3 | -gdwarf-4 | -gdwarf-5", "Write it in that version of DWARF.", func(name, _ string) error {
			f.Debug, o.code.DwarfVersion = true, int(name[len(name)-1]-'0')
			return nil
		}),
		flags.Toggle("-gsplit-dwarf", "Put most of it in a .dwo file beside the object, which the linker need not read.", &o.splitDwarf, true),
		flags.Set("-gz", "Compress debugging information with zlib.", &o.link.DebugCompression, "zlib"),
		flags.Choice("-gz=<zlib,zstd,none>", "", &o.link.DebugCompression),
		flags.New("-fdebug-prefix-map=<OLD=NEW>", "Rewrite the start of paths in debugging information.", o.debugPrefixes.add),
		flags.String("-fdebug-compilation-dir=<DIR> | -ffile-compilation-dir=<DIR>", "Record DIR as the current directory there.", &f.Directory),
		flags.New("-ffile-prefix-map=<OLD=NEW>", "Both -fdebug-prefix-map and -fmacro-prefix-map.", func(name, value string) error {
			if err := o.debugPrefixes.add(name, value); err != nil {
				return err
			}
			return o.macroPrefixes.add(name, value)
		}),
	}
}

// splitDebugInfo moves the .dwo sections of object to a file of their own.
func splitDebugInfo(session *toolchain.Session, tools *toolchain.Toolchain, object, file string, stderr io.Writer) error {
	objcopy, err := tools.Program("objcopy", "binutils")
	if err != nil {
		return err
	}
	run := func(args ...string) error {
		return session.Run(toolchain.Command{Args: append([]string{objcopy}, args...), Stdout: stderr, Stderr: stderr})
	}
	if err := session.Produce(file, func() error { return run("--extract-dwo", object, file) }); err != nil {
		return err
	}
	return run("--strip-dwo", object)
}

// isFile reports whether an output is a file that can be read back.
func isFile(path string) bool { return path != "-" && !strings.HasPrefix(path, "/dev/") }
