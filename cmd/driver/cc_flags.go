package driver

import (
	"slices"
	"strings"

	"gocc/cmd/internal/flags"
	"gocc/frontend"
)

// command returns gocc's flag table, whose flags store into o.
func (o *ccOptions) command() *flags.Command {
	c := &flags.Command{
		Name:    "gocc",
		Summary: "an optimizing C compiler for x86-64 Linux",
		Usage:   "[options] file...",
		Description: "gocc compiles C (.c, .i), LLVM IR (.ll) and assembly (.s, .S), and links the results with " +
			"any other files it is given. It takes gcc's and clang's options, and also reads them from @FILE.",
		Operand: o.addInput,
	}
	c.Sections = []flags.Section{
		{Title: "Stages and output", Flags: o.stageFlags()},
		{Title: "Language", Flags: o.languageFlags()},
		{Title: "Preprocessor", Flags: o.preprocessorFlags(c)},
		{Title: "Dependencies", Flags: o.dependencyFlags()},
		{Title: "Diagnostics", Flags: o.diagnosticFlags()},
		{Title: "Optimization and debugging", Flags: o.optimizationFlags()},
		{Title: "Floating point", Flags: o.float.flags()},
		{Title: "Passes", Flags: slices.Concat(o.passFlags(), o.pipeline.explore.flags())},
		{Title: "Code generation", Flags: o.codeFlags()},
		{Title: "Assembling and linking", Flags: o.linkFlags()},
		{Title: "Information", Flags: slices.Concat(helpFlags(c), o.queryFlags())},
		{Title: "Accepted without effect", Flags: slices.Concat(inertFlags(), refusedFlags())},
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
		flags.Set("-emit-llvm", "With -S or -c, write LLVM IR as text.", &o.emitIR, true),
		flags.String("-o <FILE>", "Write the output to FILE; - is standard output.", &o.output),
		flags.New("-x <LANGUAGE>", "Treat later inputs as c, c-header, cpp-output, ir, assembler or assembler-with-cpp; "+
			"none goes back to their suffixes.", o.setLanguage),
		flags.Set("-save-temps | --save-temps | -save-temps=cwd", "Keep the .i, .s and .o files, in the current directory.", &o.saveTemps, true),
		flags.Int("--jobs=<N>", "Use N threads; the default is one for each processor. The output is the same for any N.", &o.jobs, 1),
		flags.Set("-v | --verbose", "Show the search path and the commands that are run.", &o.verbose, true),
		flags.Set("-###", "Show the commands, but run nothing.", &o.dryRun, true),
	}
}

func (o *ccOptions) languageFlags() []flags.Flag {
	f := &o.frontend
	return []flags.Flag{
		flags.New("-std=<NAME> | --std=<NAME>", "Choose c89, c99, c11, c17, c23 or a gnu form of one; the default is gnu17.", o.setStandard),
		flags.Set("-ansi", "The same as -std=c89.", &f.Standard, "c89"),
		flags.Toggle("-fwrapv", "Make signed overflow and pointer arithmetic wrap.", &f.Wrapv, true),
		flags.Toggle("-fwrapv-pointer", "Make pointer arithmetic wrap.", &f.WrapvPointer, true),
		flags.Toggle("-fno-strict-overflow", "Both -fwrapv and -fwrapv-pointer.", &f.Wrapv, true).Also(func() { f.WrapvPointer = f.Wrapv }),
		flags.Toggle("-fno-strict-aliasing", "Let pointers of any types alias.", &f.NoStrictAliasing, true),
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
		flags.List("-I <DIR>", "Search DIR for headers.", &pp.IncludeDirs),
		flags.List("-iquote <DIR>", `Search DIR for headers named in quotes.`, &pp.QuoteDirs),
		flags.List("-isystem <DIR>", "Search DIR for system headers, after -I.", &pp.SystemDirs),
		flags.List("-idirafter <DIR>", "Search DIR for system headers, last of all.", &o.afterDirs),
		flags.List("--embed-dir=<DIR>", "Search DIR for the files of #embed.", &pp.EmbedDirs),
		flags.Do("-nostdinc", "Use neither the system's headers nor gocc's own.", func(string) { o.noStdInclude, o.noOwnHeaders = true, true }),
		flags.Set("-nostdlibinc", "Do not use the system's headers.", &o.noStdInclude, true),
		flags.Set("-nobuiltininc", "Do not use gocc's own headers.", &o.noOwnHeaders, true),
		flags.Set("-P", "With -E, write no line markers.", &pp.NoLineMarkers, true),
		flags.Set("-dM", "With -E, write only the macros.", &pp.OnlyMacros, true),
		flags.Set("-dD", "With -E, keep the macros' definitions.", &pp.KeepDefinitions, true),
		flags.New("-fmacro-prefix-map=<OLD=NEW>", "Rewrite the start of __FILE__.", o.macroPrefixes.add),
		flags.New("-Wp,<ARGS>", "Take the comma-separated ARGS as options.", func(_, list string) error {
			args := strings.Split(list, ",")
			if len(args) > 1 && (args[0] == "-MD" || args[0] == "-MMD") {
				args = slices.Insert(args, 1, "-MF") // here they take the file's name
			}
			return c.Parse(args)
		}),
	}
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
		flags.New("-pedantic | --pedantic | -pedantic-errors", "Warn about, or refuse, extensions to the standard.", warning),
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
		flags.New("-O[<LEVEL>]", "Optimize at level 0 (the default), 1, 2 or 3; s and z favour size, g is 1, and fast is 3 with -ffast-math.", o.setOptimization),
		flags.Set("-flto | -flto=<KIND>", "Optimize the program as a whole when linking. Give it when compiling too.", &o.lto, true),
		flags.Set("-fno-lto", "", &o.lto, false),
		flags.Do("-fpoolalloc", "Like -flto, and give each data structure on the heap a pool of its own.", func(string) { o.lto, o.poolAlloc = true, true }),
		flags.Set("-fno-poolalloc", "", &o.poolAlloc, false),
		flags.Toggle("-fno-optimize-sibling-calls", "Keep the caller's frame during every call.", &f.NoTailCalls, true),
		flags.Set("-g | -g1 | -g2 | -g3 | -ggdb | -gdwarf | -gdwarf-5", "Write DWARF 5 debugging information.", &f.Debug, true),
		flags.Set("-ggdb1 | -ggdb2 | -ggdb3 | -glldb | -gfull | -gmlt | -gline-tables-only", "", &f.Debug, true),
		flags.Set("-g0", "Write no debugging information.", &f.Debug, false),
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

func (o *ccOptions) passFlags() []flags.Flag {
	p := &o.pipeline
	return []flags.Flag{
		flags.Toggle("-fno-inline", "Inline only what must be inlined.", &p.midend.NoInline, true),
		flags.Toggle("-fno-inline-functions", "", &p.midend.NoInline, true),
		flags.Toggle("-fno-unroll-loops", "Do not unroll loops.", &p.midend.NoUnroll, true),
		flags.Toggle("-fno-vectorize", "Do not vectorize loops.", &p.midend.NoLoopVectorize, true),
		flags.Toggle("-fno-tree-vectorize", "", &p.midend.NoLoopVectorize, true),
		flags.Toggle("-fno-slp-vectorize", "Do not vectorize straight-line code.", &p.midend.NoSLPVectorize, true),
		flags.Toggle("-fno-tree-slp-vectorize", "", &p.midend.NoSLPVectorize, true),
		flags.New("-Rpass=<REGEXP>", "Report what the matching passes did.", p.watch.SetRemarks),
		flags.New("-Rpass-missed=<REGEXP>", "Report what the matching passes could not do.", p.watch.SetRemarks),
		flags.Set("-ftime-report", "Time each stage and pass.", &p.watch.TimePasses, true),
		flags.New("-fpass-plugin=<FILE>", "Load a plugin.", p.loadPlugin),
		flags.List("-mllvm <FLAG>", "Take one of gocc-opt's flags for watching, checking or extending the pipeline.", &o.llvmArgs),
		flags.New("-Xclang <FLAG>", "With -disable-llvm-passes, skip the midend. -disable-O0-optnone is accepted, and not needed.", o.setClangFlag),
		p.typedPointersFlag(),
	}
}

func (o *ccOptions) codeFlags() []flags.Flag {
	f, code := &o.frontend, &o.code
	model := func(pic, pie bool) func(string) { return func(string) { f.PIC, f.PIE = pic, pie } }
	return []flags.Flag{
		flags.Do("-fPIE | -fpie", "Make position-independent code for an executable, as by default.", model(true, true)),
		flags.Do("-fPIC | -fpic", "Make position-independent code for a shared library.", model(true, false)),
		flags.Do("-fno-pic | -fno-PIC | -fno-pie | -fno-PIE", "Make code for a fixed address.", model(false, false)),
		flags.Choice("-fvisibility=<default,hidden,protected>", "Set the visibility of definitions.", &f.Visibility),
		flags.Set("-fvisibility=internal", "", &f.Visibility, "hidden"),
		flags.Set("-fstack-protector", "Guard the frames that hold character arrays.", &f.StackProtector, 1),
		flags.Set("-fstack-protector-strong", "Guard the frames that hold any array, or a local whose address is taken.", &f.StackProtector, 2),
		flags.Set("-fstack-protector-all", "Guard every frame.", &f.StackProtector, 3),
		flags.Set("-fno-stack-protector", "Guard no frame, as by default.", &f.StackProtector, 0),
		flags.Toggle("-fstack-clash-protection", "Touch each page of a large frame in turn.", &code.StackClashProtection, true),
		flags.Set("-fcf-protection | -fcf-protection=full | -fcf-protection=branch | -fcf-protection=return",
			"Mark the targets of indirect branches, and the object as fit for shadow stacks.", &code.CFProtection, true),
		flags.Set("-fcf-protection=none", "", &code.CFProtection, false),
		flags.Set("-fno-omit-frame-pointer", "Keep a frame pointer in every function, as by default at -O0.", &o.framePointer, new(true)),
		flags.Set("-fomit-frame-pointer", "", &o.framePointer, new(false)),
		flags.Toggle("-mno-red-zone", "Keep nothing below the stack pointer.", &code.NoRedZone, true),
		flags.Toggle("-ffunction-sections", "Give each function a section of its own.", &code.FunctionSections, true),
		flags.Toggle("-fdata-sections", "Give each variable a section of its own.", &code.DataSections, true),
		flags.Toggle("-femulated-tls", "Reach thread-local variables through libgcc.", &code.EmulatedTLS, true),
		flags.Choice("-ftls-model=<global-dynamic,local-dynamic,initial-exec,local-exec>", "Reach thread-local variables at least as directly as that.", &o.tlsModel),
		flags.New("-march=<CPU>", "Use the instructions of an x86-64 processor, of a level such as x86-64-v2, or of this machine: native.", setCPU(&code.CPU)),
		flags.New("-mtune=<CPU>", "", setCPU(new(string))),
		flags.New("--target=<TRIPLE> | -target <TRIPLE>", "Name the target, which must be x86-64 Linux.", checkTarget),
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
		flags.Set("-no-pie", "Link an executable at a fixed address.", &l.NoPIE, true),
		flags.Set("-r", "Link into one relocatable object.", &l.Relocatable, true),
		flags.Set("-rdynamic", "Export every symbol of an executable.", &l.ExportDynamic, true),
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
		flags.Do("-e=<SYMBOL> | --entry=<SYMBOL>", "Start the program at SYMBOL.", func(name string) { o.addLinkerFlags("-e", name) }),
		flags.Do("-Wl,<ARGS>", "Pass the comma-separated ARGS to the linker.", func(list string) { o.addLinkerFlags(strings.Split(list, ",")...) }),
		flags.Do("-Xlinker <ARG>", "Pass ARG to the linker.", func(arg string) { o.addLinkerFlags(arg) }),
		flags.Do("-Wa,<ARGS>", "Pass the comma-separated ARGS to the assembler.", func(list string) {
			o.assemblerArgs = append(o.assemblerArgs, strings.Split(list, ",")...)
		}),
		flags.List("-Xassembler <ARG>", "Pass ARG to the assembler.", &o.assemblerArgs),
		flags.String("--sysroot=<DIR> | -isysroot <DIR>", "Look for the system's headers and libraries under DIR.", &o.tools.Sysroot),
		flags.List("-B <DIR>", "Look in DIR first for as, ld and start files.", &o.tools.Prefixes),
	}
}

// inertFlags are those that ask for what gocc does anyway, or that only permit
// or forbid an optimization whose absence no program can observe.
func inertFlags() []flags.Flag {
	return []flags.Flag{
		flags.Ignore("-pipe | -m64 | -msse | -msse2 | -mmmx | -mfpmath=sse | -mcmodel=small | -mno-omit-leaf-frame-pointer"+
			" | -momit-leaf-frame-pointer | -masm=att | -fdelete-null-pointer-checks"+
			" | -ffat-lto-objects | -shared-libgcc | -fdollars-in-identifiers | -fsigned-bitfields | -fno-short-enums | -fno-sanitize=<LIST>"+
			" | -rtlib=libgcc | -no-integrated-as | -fno-integrated-as | -no-canonical-prefixes | -fno-addrsig | -fstandalone-debug"+
			" | -finput-charset=utf-8 | -fexec-charset=utf-8 | -fshow-column | -frandom-seed=<TEXT>"+
			" | -finput-charset=UTF-8 | -fexec-charset=UTF-8 | -fexcess-precision=<STYLE>",
			"gocc works this way already."),
		flags.Ignore("-funwind-tables | -fno-unwind-tables | -fasynchronous-unwind-tables | -fno-asynchronous-unwind-tables"+
			" | -fexceptions | -fno-exceptions",
			"Unwind tables are always written, so exceptions pass through C. Cleanups do not run when they do."),
		flags.Ignore("-ffloat-store | -ffp-eval-method=source | -fno-protect-parens | -fno-signaling-nans | -fdenormal-fp-math=ieee",
			"Each floating type is computed in its own precision, as IEEE 754 says."),
		flags.Ignore("-fverbose-asm | -fdiscard-value-names | -fno-discard-value-names | -fdiagnostics-plain-output | -fno-working-directory"+
			" | -fno-ident | -gz[<KIND>] | -gcolumn-info | -gno-column-info", "They change only comments, names or sizes."),
		flags.Ignore("-fno-rtti | -fvisibility-inlines-hidden | -Qunused-arguments | -fmessage-length=<N>"+
			" | -static-libstdc++ | -nostdlib++ | -fstrict-enums | -fpermissive | -fuse-linker-plugin | -fmacro-backtrace-limit=<N>"+
			" | -fdiagnostics-show-option | -fno-diagnostics-show-option | -grecord-gcc-switches | -gno-record-gcc-switches",
			"They concern other languages or other compilers."),
		flags.Ignore("-fplt | -fno-plt"+
			" | -fno-semantic-interposition | -fmerge-constants | -fno-stack-check"+
			" | -fmerge-all-constants | -fexpensive-optimizations | -fno-align-functions | -fno-fat-lto-objects"+
			" | -falign-functions=<N> | -falign-loops=<N> | -falign-jumps=<N> | --param=<SETTING>",
			"The optimization level decides these."),
	}
}

// refusedFlags are those that promise something gocc does not do.
func refusedFlags() []flags.Flag {
	return []flags.Flag{
		flags.Refuse("-fsanitize=<LIST>", "gocc has no sanitizers"),
		flags.Refuse("--coverage | -coverage | -fprofile-<KIND> | -ftest-coverage | -pg | -finstrument-functions", "gocc does not instrument programs"),
		flags.Refuse("-fopenmp[<RUNTIME>]", "gocc does not implement OpenMP"),
		flags.Refuse("-m32 | -m16 | -mx32", "gocc compiles only for x86-64"),
		flags.Refuse("-msse3 | -mssse3 | -msse4[<VERSION>] | -mavx[<VERSION>] | -mfma | -mbmi[<VERSION>] | -maes | -mpclmul | -msha | -mpopcnt",
			"gocc has no intrinsics beyond SSE2"),
		flags.Refuse("-mno-sse | -mno-sse2 | -mgeneral-regs-only | -mcmodel=<MODEL> | -fshort-enums | -fshort-wchar | -fpack-struct[<N>]",
			"gocc follows only the standard System V ABI"),
		flags.Refuse("-ftrivial-auto-var-init=<KIND> | -fzero-call-used-regs=<WHICH>", "gocc clears neither variables nor registers"),
		flags.Refuse("-fno-delete-null-pointer-checks", "gocc assumes that nothing lives at address 0"),
		flags.Refuse("-fsemantic-interposition", "gocc assumes that a function which replaces another at load time does the same; mark the others weak"),
		flags.Refuse("-ffp-eval-method=<METHOD>", "gocc computes each floating type in its own precision"),
		flags.Refuse("-fprotect-parens", "gocc reorders across parentheses wherever it may reorder"),
		flags.Refuse("-fms-extensions | -fplan9-extensions | -fblocks", "gocc has only GNU C's extensions"),
		flags.Refuse("-ftrapv", "gocc does not trap on overflow; see <stdckdint.h>"),
		flags.Refuse("-gdwarf-2 | -gdwarf-3 | -gdwarf-4 | -gsplit-dwarf", "gocc writes only DWARF 5, in one piece"),
		flags.Refuse("-C | -CC | -traditional-cpp | -traditional", "gocc's preprocessor is the standard one, which drops comments"),
	}
}
