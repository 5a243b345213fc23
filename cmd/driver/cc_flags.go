package driver

import (
	"fmt"
	"slices"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/frontend"
)

// command returns gocc's flag table, whose flags store into o. A row is honoured unless flags.Ignore or
// flags.Refuse made it, and testdata/effects.txtar then shows its effect.
func (o *ccOptions) command() *flags.Command {
	c := &flags.Command{
		Name:    "gocc",
		Summary: "an optimizing C compiler for x86-64 Linux",
		Usage:   "[options] file...",
		Description: "gocc compiles C (.c, .i), LLVM IR (.ll, .bc) and assembly (.s, .S), and links the results with " +
			"any other files it is given. It takes gcc's and clang's options, and also reads them from @FILE.",
		Operand: o.addInput,
	}
	c.Sections = []flags.Section{
		{Title: "Stages and output", Flags: o.stageFlags()},
		{Title: "Language", Flags: o.languageFlags()},
		{Title: "Preprocessor", Flags: o.preprocessorFlags(c)},
		{Title: "Dependencies", Flags: o.dependencyFlags()},
		{Title: "Diagnostics", Flags: o.diagnosticFlags()},
		{Title: "Optimization", Flags: o.optimizationFlags()},
		{Title: "Debugging", Flags: o.debugFlags()},
		{Title: "Floating point", Flags: o.float.flags()},
		{Title: "Passes", Flags: slices.Concat(o.passFlags(), o.pipeline.explore.flags())},
		{Title: "Code generation", Flags: o.codeFlags()},
		{Title: "Processor", Flags: o.processorFlags()},
		{Title: "Hardening", Flags: o.hardeningFlags()},
		{Title: "Sanitizers", Flags: o.sanitize.flags()},
		{Title: "Coverage and profiling", Flags: o.coverageFlags()},
		{Title: "Optimization by profile", Flags: o.profile.flags()},
		{Title: "Assembling and linking", Flags: o.linkFlags()},
		{Title: "Toolchain", Flags: o.toolchainFlags()},
		{Title: "Information", Flags: slices.Concat(helpFlags(c), o.queryFlags())},
		{Title: "Accepted without effect", Flags: inertFlags()},
		{Title: "Refused", Flags: refusedFlags()},
	}
	return c
}

func (o *ccOptions) stopFlag(name, help string, at stage) flags.Flag {
	return flags.Do(name, help, func(string) { o.stopAt = max(o.stopAt, at) })
}

func (o *ccOptions) stageFlags() []flags.Flag {
	return []flags.Flag{
		o.stopFlag("-E", "Only preprocess.", preprocessed),
		o.stopFlag("-fsyntax-only", "Only check for errors.", checked),
		o.stopFlag("-S", "Stop at assembly.", compiled),
		o.stopFlag("-c", "Stop at object files.", assembled),
		flags.Set("-emit-llvm", "With -S or -c, write LLVM IR: as text, or to an output named .bc as bitcode.", &o.emitIR, true),
		flags.Do("-emit-bitcode", "With -S or -c, write LLVM IR as bitcode.", func(string) { o.emitIR, o.pipeline.emitBitcode = true, true }),
		flags.String("-o <FILE> | --output=<FILE>", "Write the output to FILE; - is standard output.", &o.output),
		flags.New("-x <LANGUAGE>", "Treat later inputs as c, c-header, cpp-output, ir, assembler or assembler-with-cpp; "+
			"none goes back to their suffixes.", o.setLanguage),
		flags.String("--stdin-name=<FILE>", "Take standard input for the text of FILE: messages name it, and its headers are found beside it.", &o.stdinName),
		flags.Set("-save-temps | --save-temps | -save-temps=cwd", "Keep the .i, .s and .o files, in the current directory.", &o.saveTemps, true),
		flags.List("--config=<FILE>", "Take the options in FILE before all others.", &o.configs),
		flags.List("-specs=<FILE> | --specs=<FILE>", "Take the options that one of gcc's spec files adds, after all others. It may do nothing else.", &o.specs),
		flags.String("-MJ <FILE>", "Also write the entry of a compilation database to FILE.", &o.databaseEntry),
		flags.Int("--jobs=<N>", "Use N threads; the default is one for each processor. The output is the same for any N.", &o.jobs, 1),
		flags.Set("-v | --verbose", "Show the search path and the commands that are run.", &o.verbose, true),
		flags.Set("-###", "Show the commands, but run nothing.", &o.dryRun, true),
	}
}

func (o *ccOptions) languageFlags() []flags.Flag {
	f := &o.frontend
	return []flags.Flag{
		flags.New("-std=<NAME> | --std=<NAME>", "Choose c89, c99, c11, c17, c23, c2y or a gnu form of one; the default is gnu17.", o.setStandard),
		flags.Set("-ansi | --ansi", "The same as -std=c89.", &f.Standard, "c89"),
		flags.Set("-trigraphs | -ftrigraphs", "Replace trigraphs in the gnu forms and in c23 too.", &f.Preprocess.Trigraphs, true),
		flags.Toggle("-fwrapv", "Make signed overflow and pointer arithmetic wrap.", &f.Wrapv, true),
		flags.Toggle("-ftrapv", "Stop the program at a signed overflow.", &f.Trapv, true).Also(func() { f.Wrapv = f.Wrapv && !f.Trapv }),
		flags.Toggle("-fwrapv-pointer", "Make pointer arithmetic wrap.", &f.WrapvPointer, true),
		flags.Toggle("-fno-strict-overflow", "Both -fwrapv and -fwrapv-pointer.", &f.Wrapv, true).Also(func() { f.WrapvPointer = f.Wrapv }),
		flags.Toggle("-fno-strict-aliasing", "Let pointers of any types alias.", &f.NoStrictAliasing, true),
		flags.Toggle("-fno-delete-null-pointer-checks", "Let an object lie at address 0.", &f.NullIsValid, true),
		flags.Toggle("-fshort-enums", "Make each enumeration as small as its values allow.", &f.ShortEnums, true),
		flags.Toggle("-fshort-wchar", "Make wchar_t an unsigned short.", &f.ShortWchar, true),
		flags.Toggle("-fms-extensions", "Let any member of a structure or union type be anonymous.", &f.MSExtensions, true),
		flags.Toggle("-fms-anonymous-structs", "", &f.MSExtensions, true),
		flags.Toggle("-fopenmp-simd", "Obey #pragma omp simd.", &f.OpenMPSIMD, true),
		flags.Toggle("-fcommon", "Merge tentative definitions across files.", &f.Common, true),
		flags.Toggle("-fgnu89-inline", "Give inline its meaning in gnu89.", &f.GNU89Inline, true),
		flags.Toggle("-funsigned-char", "Make char unsigned.", &f.UnsignedChar, true),
		flags.Toggle("-fsigned-char", "Make char signed, as it is by default.", &f.UnsignedChar, false),
		flags.Set("-ffreestanding", "Assume no C library.", &f.Freestanding, true),
		flags.Set("-fhosted", "Assume a C library, as by default.", &f.Freestanding, false),
		flags.Toggle("-fno-builtin", "Treat library functions as ordinary ones.", &f.NoBuiltin, true),
		flags.List("-fno-builtin-<NAME>", "Treat the library function NAME as an ordinary one.", &f.NoBuiltins),
	}
}

func (o *ccOptions) preprocessorFlags(c *flags.Command) []flags.Flag {
	pp := &o.frontend.Preprocess
	macro := func(name, text string) error {
		pp.Macros = append(pp.Macros, frontend.Macro{Text: text, Undefine: name == "-U"})
		return nil
	}
	return []flags.Flag{
		flags.New("-D <NAME=BODY>", "Define a macro; without =BODY, as 1.", macro),
		flags.New("-U <NAME>", "Undefine a macro.", macro),
		flags.Set("-undef", "Predefine only the standard's macros.", &pp.NoSystemMacros, true),
		flags.List("-include <FILE> | --include=<FILE>", "Include FILE first.", &pp.Includes),
		flags.List("-imacros <FILE> | --imacros=<FILE>", "Before that, take only the macros of FILE.", &pp.MacroIncludes),
		flags.String("-include-pch <FILE>", "Before that, include the header that FILE was precompiled from.", &o.precompiled),
		flags.List("-I <DIR> | --include-directory=<DIR>", "Search DIR for headers. A leading = stands for the sysroot, in any such flag.", &pp.IncludeDirs),
		flags.List("-iquote <DIR>", `Search DIR for headers named in quotes.`, &pp.QuoteDirs),
		flags.List("-isystem <DIR>", "Search DIR for system headers, after -I.", &pp.SystemDirs),
		flags.List("-idirafter <DIR>", "Search DIR for system headers, last of all.", &o.afterDirs),
		flags.String("-iprefix <PREFIX>", "Set the prefix for the next two flags.", &o.includePrefix),
		flags.Do("-iwithprefix <DIR>", "Like -idirafter, with that prefix.", func(dir string) { o.afterDirs = append(o.afterDirs, o.includePrefix+dir) }),
		flags.Do("-iwithprefixbefore <DIR>", "Like -I, with that prefix.", func(dir string) { pp.IncludeDirs = append(pp.IncludeDirs, o.includePrefix+dir) }),
		flags.Do("-iwithsysroot <DIR>", "Like -isystem, under the sysroot.", func(dir string) { pp.SystemDirs = append(pp.SystemDirs, "="+dir) }),
		flags.List("--embed-dir=<DIR>", "Search DIR for the files of #embed.", &pp.EmbedDirs),
		flags.Do("-nostdinc", "Use neither the system's headers nor gocc's own.", func(string) { o.noStdInclude, o.noOwnHeaders = true, true }),
		flags.Set("-nostdlibinc", "Do not use the system's headers.", &o.noStdInclude, true),
		flags.Set("-nobuiltininc", "Do not use gocc's own headers.", &o.noOwnHeaders, true),
		flags.Set("-P", "With -E, write no line markers.", &pp.NoLineMarkers, true),
		flags.Set("-dM", "With -E, write only the macros.", &pp.OnlyMacros, true),
		flags.Set("-dD", "With -E, keep the macros' definitions.", &pp.KeepDefinitions, true),
		flags.Set("-C", "With -E, keep comments.", &pp.KeepComments, true),
		flags.Set("-CC", "With -E, keep comments, and those in macros too.", &pp.KeepMacroComments, true),
		flags.Set("-H", "Show each header as it is included, with a dot for each level.", &o.showIncludes, true),
		flags.New("-fmacro-prefix-map=<OLD=NEW>", "Rewrite the start of __FILE__.", o.macroPrefixes.add),
		flags.New("-Wp,<ARGS>", "Take the comma-separated ARGS as options.", func(_, list string) error {
			return parseForPreprocessor(c, strings.Split(list, ","))
		}),
		flags.List("-Xpreprocessor <ARG>", "Take ARG as an option, after the others.", &o.preprocessorArgs),
	}
}

// parseForPreprocessor applies options that are meant for a preprocessor run by itself.
func parseForPreprocessor(c *flags.Command, args []string) error {
	i := slices.IndexFunc(args, func(arg string) bool { return arg == "-MD" || arg == "-MMD" })
	if i >= 0 && i+1 < len(args) {
		args = slices.Insert(args, i+1, "-MF") // there they take the file's name
	}
	return c.Parse(args)
}

func (o *ccOptions) dependencyFlags() []flags.Flag {
	d := &o.dependencies
	enable := func(name, _ string) error {
		d.enabled, d.userOnly = true, strings.HasPrefix(name, "-MM")
		if !strings.HasSuffix(name, "D") {
			d.only, o.stopAt = true, preprocessed
		}
		return nil
	}
	return []flags.Flag{
		flags.New("-M | -MM", "Write a rule for make in place of the output. -MM leaves out system headers.", enable),
		flags.New("-MD | -MMD", "Write that rule to a .d file as well as compiling.", enable),
		flags.String("-MF <FILE>", "Write the rule to FILE.", &d.file),
		flags.List("-MT <TARGET>", "Name the rule's target.", &d.targets),
		flags.Do("-MQ <TARGET>", "Name the rule's target, quoting it for make.", func(t string) { d.targets = append(d.targets, quoteForMake(t)) }),
		flags.Set("-MP", "Add an empty rule for each header.", &d.phony, true),
		flags.Set("-MG", "List a missing header, as one that make will generate.", &d.generated, true),
	}
}

func (o *ccOptions) diagnosticFlags() []flags.Flag {
	warning := func(name, value string) error {
		o.warnings = append(o.warnings, strings.Replace(name, "--", "-", 1)+value)
		return nil
	}
	return []flags.Flag{
		flags.New("-W[<NAME>]", "Turn on a warning, or the group all or extra. -Wno-NAME turns it off, -Werror=NAME makes it "+
			"an error, and -Werror does that to every warning.", warning),
		flags.New("-w", "Show no warnings.", warning),
		flags.New("-pedantic | --pedantic | -pedantic-errors | --pedantic-errors", "Warn about, or refuse, extensions to the standard.", warning),
		flags.Do("-Qunused-arguments", "The same as -Wno-unused-command-line-argument.", func(string) {
			o.warnings = append(o.warnings, "-Wno-unused-command-line-argument")
		}),
		flags.Set("-Wfatal-errors", "Stop at the first error.", &o.errorLimit, 1),
		flags.Int("-ferror-limit=<N> | -fmax-errors=<N>", "Stop after N errors; the default is 20, and 0 means never.", &o.errorLimit, 0),
		flags.Toggle("-fcolor-diagnostics", "Use colour, or not. By default only a terminal gets it.", &o.color, true),
		flags.Toggle("-fdiagnostics-color", "", &o.color, true),
		flags.Do("-fdiagnostics-color=<WHEN>", "Use colour always, never or auto.", func(when string) {
			o.color = when == "always" || when == "auto" && wantsColor()
		}),
		flags.Toggle("-fno-caret-diagnostics", "Do not show source lines.", &o.noCarets, true),
		flags.Toggle("-fno-diagnostics-show-caret", "", &o.noCarets, true),
	}
}

func (o *ccOptions) optimizationFlags() []flags.Flag {
	f := &o.frontend
	return []flags.Flag{
		flags.New("-O[<LEVEL>]", "Optimize at level 0 (the default), 1, 2 or 3; s and z favour size, g favours debugging, and fast is 3 with -ffast-math.", o.setOptimization),
		flags.Set("-flto | -flto=<KIND>", "Optimize the program as a whole when linking. Give it when compiling too.", &o.lto, true),
		flags.Set("-fno-lto", "", &o.lto, false),
		flags.Do("-fpoolalloc", "Like -flto, and give each data structure on the heap a pool of its own.", func(string) { o.lto, o.poolAlloc = true, true }),
		flags.Set("-fno-poolalloc", "", &o.poolAlloc, false),
		flags.Toggle("-fexceptions", "Run the cleanups of variables when an exception passes, or a thread exits or is cancelled.", &f.Exceptions, true),
		flags.Toggle("-fno-optimize-sibling-calls", "Keep the caller's frame during every call.", &f.NoTailCalls, true),
	}
}

func (o *ccOptions) passFlags() []flags.Flag {
	p := &o.pipeline
	return []flags.Flag{
		flags.Toggle("-fno-inline", "Inline only what must be inlined.", &p.midend.NoInline, true),
		flags.Toggle("-fno-inline-functions", "", &p.midend.NoInline, true),
		flags.Toggle("-fno-unroll-loops", "Do not unroll loops.", &p.midend.NoUnroll, true),
		flags.Toggle("-fno-multiversion", "Do not compile vectorized functions a second time for AVX2, to be chosen when the program runs.", &p.midend.Multiversion, false),
		flags.Toggle("-fno-vectorize", "Do not vectorize loops.", &p.midend.NoLoopVectorize, true),
		flags.Toggle("-fno-tree-vectorize", "", &p.midend.NoLoopVectorize, true),
		flags.Toggle("-fno-slp-vectorize", "Do not vectorize straight-line code.", &p.midend.NoSLPVectorize, true),
		flags.Toggle("-fno-tree-slp-vectorize", "", &p.midend.NoSLPVectorize, true),
		flags.New("-Rpass=<REGEXP>", "Report what the matching passes did.", p.watch.SetRemarks),
		flags.New("-Rpass-missed=<REGEXP>", "Report what the matching passes could not do.", p.watch.SetRemarks),
		flags.Set("-ftime-report", "Time each stage and pass.", &p.watch.TimePasses, true),
		flags.New("-fpass-plugin=<FILE>", "Load a plugin.", p.loadPlugin),
		flags.List("-mllvm <FLAG>", "Take one of gocc-opt's flags for watching, checking or extending the pipeline, or -passes to replace it.", &o.llvmArgs),
		flags.List("-Xclang <FLAG>", "With -disable-llvm-passes, skip the midend. Also takes what CMake passes for precompiled headers.", &o.clangArgs),
		p.typedPointersFlag(),
	}
}

// clangCommand is the table of the flags that may follow -Xclang.
func (o *ccOptions) clangCommand() *flags.Command {
	return &flags.Command{
		Operand: func(arg string) error { return fmt.Errorf("'%s' is not a flag", arg) },
		Sections: []flags.Section{{Flags: []flags.Flag{
			flags.Set("-disable-llvm-passes", "", &o.noPasses, true),
			flags.List("-include <FILE>", "", &o.frontend.Preprocess.Includes),
			flags.String("-include-pch <FILE>", "", &o.precompiled),
			// gocc marks nothing optnone, and precompiles whatever is given as a header.
			flags.Ignore("-disable-O0-optnone | -emit-pch | -fno-pch-timestamp", ""),
		}}},
	}
}

func (o *ccOptions) linkFlags() []flags.Flag {
	l := &o.link
	forward := func(name, value string) error { o.addLinkerFlags(name, value); return nil }
	return []flags.Flag{
		flags.Do("-l <NAME>", "Link the library NAME.", func(name string) { o.addLinkerFlags("-l" + name) }),
		flags.List("-L <DIR>", "Search DIR for libraries.", &l.Dirs),
		flags.Set("-shared | --shared", "Link a shared library.", &l.Shared, true),
		flags.Set("-static | --static", "Link no shared libraries.", &l.Static, true),
		flags.Set("-static-pie", "Link a static position-independent executable.", &l.StaticPIE, true),
		flags.Set("-static-libgcc", "Link libgcc statically.", &l.StaticLibgcc, true),
		flags.Set("-pie", "Link a position-independent executable, as by default.", &l.NoPIE, false),
		flags.Set("-no-pie | -nopie", "Link an executable at a fixed address.", &l.NoPIE, true),
		flags.Set("-r", "Link into one relocatable object.", &l.Relocatable, true),
		flags.Set("-rdynamic | -export-dynamic", "Export every symbol of an executable.", &l.ExportDynamic, true),
		flags.Set("-s", "Strip the output of its symbols.", &l.Strip, true),
		flags.Do("-pthread | -pthreads", "Define _REENTRANT and link the threads library.", func(string) {
			pp := &o.frontend.Preprocess
			l.Threads, pp.Macros = true, slices.Insert(pp.Macros, 0, frontend.Macro{Text: "_REENTRANT"})
		}),
		flags.Do("-nostdlib", "Both -nostartfiles and -nodefaultlibs.", func(string) { l.NoStartFiles, l.NoDefaultLibs = true, true }),
		flags.Set("-nostartfiles", "Link no start files.", &l.NoStartFiles, true),
		flags.Set("-nodefaultlibs", "Link neither the C library nor libgcc.", &l.NoDefaultLibs, true),
		flags.Set("-nolibc", "Do not link the C library.", &l.NoLibc, true),
		flags.String("-fuse-ld=<NAME> | --ld-path=<PATH>", "Link with ld.NAME, or with the program at an absolute PATH.", &l.Linker),
		flags.New("-T <SCRIPT> | -z <KEYWORD> | -u <SYMBOL> | -rpath=<DIR>", "Pass the option to the linker.", forward),
		flags.New("-Ttext=<ADDRESS> | -Tdata=<ADDRESS> | -Tbss=<ADDRESS> | -Ttext-segment=<ADDRESS>", "", forward),
		flags.New("--no-undefined | -n | -N | -t", "", func(name, _ string) error { o.addLinkerFlags(name); return nil }),
		flags.Do("-e=<SYMBOL> | --entry=<SYMBOL>", "Start the program at SYMBOL.", func(name string) { o.addLinkerFlags("-e", name) }),
		flags.Do("-Wl,<ARGS>", "Pass the comma-separated ARGS to the linker.", func(list string) { o.addLinkerFlags(strings.Split(list, ",")...) }),
		flags.Do("-Xlinker <ARG>", "Pass ARG to the linker.", func(arg string) { o.addLinkerFlags(arg) }),
		flags.Do("-Wa,<ARGS>", "Pass the comma-separated ARGS to the assembler.", func(list string) {
			o.assemblerArgs = append(o.assemblerArgs, strings.Split(list, ",")...)
		}),
		flags.List("-Xassembler <ARG>", "Pass ARG to the assembler.", &o.assemblerArgs),
	}
}

func (o *ccOptions) toolchainFlags() []flags.Flag {
	t := &o.tools
	return []flags.Flag{
		flags.New("--target=<TRIPLE> | -target <TRIPLE>", "Name the target, which must be x86-64 Linux, with glibc (-gnu) or musl (-musl).", o.setTarget),
		flags.String("--sysroot=<DIR> | -isysroot <DIR>", "Look for the system's headers and libraries under DIR.", &t.Sysroot),
		flags.String("--gcc-toolchain=<DIR>", "Look for libgcc under DIR/lib/gcc.", &t.GCCPrefix),
		flags.String("--gcc-install-dir=<DIR>", "Take libgcc from DIR itself.", &t.GCCDir),
		flags.List("-B <PREFIX>", "Look first in that directory, or with that prefix, for as, ld and start files.", &t.Prefixes),
	}
}
