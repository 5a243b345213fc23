package toolchain

import "fmt"

// sanitizerRuntimes returns the linker's arguments for the sanitizers' libraries, which gcc keeps beside libgcc.
// They go before all other inputs, so that their malloc and its kin take the place of the C library's.
func (l *Link) sanitizerRuntimes(dirs []string) (args []string, err error) {
	if l.NoDefaultLibs || l.Relocatable {
		return nil, nil
	}
	for _, name := range l.Sanitizers {
		if l.Static || l.StaticPIE {
			return nil, fmt.Errorf("a static program cannot have the sanitizer's runtime lib%s", name)
		}
		library, found := findIn(dirs, "lib"+name+".so")
		if !found {
			return nil, fmt.Errorf("cannot find '%s', the sanitizer's runtime; install libgcc-N-dev (Debian, Ubuntu) or lib%s (Fedora)", library, name)
		}
		// This starts the runtime before the constructors of any library. Not every runtime has one.
		if starter, found := findIn(dirs, "lib"+name+"_preinit.o"); found && !l.Shared {
			args = append(args, starter)
		}
		args = append(args, library)
	}
	return args, nil
}
