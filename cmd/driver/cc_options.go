package driver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"gocc/cmd/internal/flags"
	"gocc/cmd/internal/toolchain"
	"gocc/codegen"
	"gocc/frontend"
	"gocc/ir/diag"
	"gocc/midend"
	"gocc/runtime/include"
)

// A stage is how far the inputs are taken. The earliest one named wins.
type stage int

const (
	linked stage = iota
	assembled
	compiled
	checked
	preprocessed
)

// A language says what is done with an input.
type language int

const (
	bySuffix language = iota
	langC
	langHeader
	langPreprocessedC
	langIR
	langAssemblyWithCPP
	langAssembly
	linkerInput // an object or library
	linkerFlag
)

type input struct {
	name string
	lang language
}

// ccOptions is gocc's command line, parsed.
type ccOptions struct {
	args      []string
	stopAt    stage
	emitIR    bool
	output    string
	inputs    []input
	language  language // of the inputs to come
	stdinName string
	saveTemps bool
	jobs      int

	configs       []string // --config
	specs         []string
	databaseEntry string // -MJ
	// These are parsed once the rest has been.
	preprocessorArgs, clangArgs, llvmArgs []string

	frontend      frontend.Options
	float         floatOptions
	sanitize      sanitizeOptions
	noStdInclude  bool
	noOwnHeaders  bool
	afterDirs     []string // -idirafter
	includePrefix string   // -iprefix
	precompiled   string   // -include-pch
	showIncludes  bool
	macroPrefixes prefixMap
	debugPrefixes prefixMap
	dependencies  dependencyOptions

	warnings   []string
	color      bool
	noCarets   bool
	errorLimit int

	pipeline     pipelineOptions
	noPasses     bool
	tlsModel     string
	code         codegen.Options
	framePointer *bool // nil unless a flag chose
	lto          bool
	splitDwarf   bool
	poolAlloc    bool
	coverage     coverageOptions
	profile      profileOptions

	tools         toolchain.Toolchain
	assemblerArgs []string
	link          toolchain.Link

	verbose, dryRun bool
	query           func(*toolchain.Session) (string, error) // the -print- flag to answer, once all are read
}

func newCCOptions() *ccOptions {
	return &ccOptions{
		pipeline:   pipelineOptions{midend: midend.Options{Multiversion: true}},
		jobs:       runtime.GOMAXPROCS(0),
		frontend:   frontend.Options{PIC: true, PIE: true},
		color:      wantsColor(),
		errorLimit: diag.DefaultErrorLimit,
	}
}

// parseCommandLine returns the options that args stand for, with plugins loaded.
func parseCommandLine(args []string, plugins []Plugin) (*ccOptions, error) {
	parse := func(all []string) (*ccOptions, error) {
		o := newCCOptions()
		o.args = args
		if err := o.pipeline.addPlugins(plugins); err != nil {
			return nil, err
		}
		return o, o.command().Parse(all)
	}
	o, err := parse(args)
	if err != nil || o.configs == nil && o.specs == nil {
		return o, err
	}
	// The command line overrides the files, wherever it names them. So start again, with them in front.
	var configured []string
	for _, path := range o.configs {
		more, err := flags.ReadConfig(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the configuration file: %w", err)
		}
		configured = append(configured, more...)
	}
	all := append(configured, args...)
	for _, path := range o.specs {
		more, err := flagsOfSpecs(path, all)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return parse(all)
}

// wantsColor reports whether diagnostics are going to a terminal that shows it.
func wantsColor() bool {
	return term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" && os.Getenv("NO_COLOR") == ""
}

func (o *ccOptions) addInput(name string) error {
	lang := o.language
	if lang == bySuffix {
		switch filepath.Ext(name) {
		case ".c":
			lang = langC
		case ".h":
			lang = langHeader
		case ".i":
			lang = langPreprocessedC
		case ".ll", ".bc":
			lang = langIR
		case ".S", ".sx":
			lang = langAssemblyWithCPP
		case ".s":
			lang = langAssembly
		case ".cc", ".cpp", ".cxx", ".C", ".m", ".mm":
			return fmt.Errorf("'%s' is not C; gocc compiles only C, LLVM IR and assembly", name)
		default:
			if lang = linkerInput; holdsIR(name) {
				lang = langIR
			}
		}
	}
	o.inputs = append(o.inputs, input{name, lang})
	return nil
}

// holdsIR recognizes what -emit-llvm writes, which a makefile may well call an object.
func holdsIR(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	var start [32]byte
	_, _ = f.Read(start[:]) // the linker will report a file that cannot be read
	_ = f.Close()
	return slices.ContainsFunc([]string{bitcodeMagic, "; ModuleID", "source_filename ="}, func(prefix string) bool {
		return strings.HasPrefix(string(start[:]), prefix)
	})
}

func (o *ccOptions) addLinkerFlags(args ...string) {
	for _, arg := range args {
		o.inputs = append(o.inputs, input{arg, linkerFlag})
	}
}

func (o *ccOptions) setLanguage(_, name string) error {
	lang, ok := map[string]language{
		"none": bySuffix, "c": langC, "c-header": langHeader, "cpp-output": langPreprocessedC,
		"ir": langIR, "assembler": langAssembly, "assembler-with-cpp": langAssemblyWithCPP,
	}[name]
	if !ok {
		return fmt.Errorf("language not recognized: '%s'", name)
	}
	o.language = lang
	return nil
}

func (o *ccOptions) setStandard(_, name string) error {
	if !frontend.IsStandard(name) {
		return fmt.Errorf("invalid value '%s' in '-std='; use c89, c99, c11, c17, c23 or c2y, or gnu in place of c", name)
	}
	o.frontend.Standard = name
	return nil
}

func (o *ccOptions) setOptimization(_, level string) error {
	f := &o.frontend
	f.OptSize, o.code.OptDebug = false, level == "g"
	o.float.setLevel(level == "fast")
	switch n, err := strconv.ParseUint(level, 10, 8); {
	case level == "" || level == "g":
		f.OptLevel = 1
	case level == "s" || level == "z":
		f.OptLevel, f.OptSize = 2, true
	case level == "fast":
		f.OptLevel = 3
	case err == nil:
		f.OptLevel = min(int(n), 3)
	default:
		return fmt.Errorf("invalid optimization level '-O%s'", level)
	}
	return nil
}

func checkTarget(_, triple string) error {
	if !toolchain.IsTarget(triple) {
		return fmt.Errorf("unsupported target '%s': gocc compiles only for x86-64 Linux, with glibc or musl", triple)
	}
	return nil
}

func (o *ccOptions) setTarget(flag, triple string) error {
	o.tools.Target = triple
	return checkTarget(flag, triple)
}

// A prefixMap rewrites the paths that get into the output. Later entries win.
type prefixMap []struct{ old, new string }

func (m *prefixMap) add(flag, value string) error {
	old, replacement, ok := strings.Cut(value, "=")
	if !ok {
		return fmt.Errorf("'%s' needs a value of the form OLD=NEW", flag)
	}
	*m = append(*m, struct{ old, new string }{old, replacement})
	return nil
}

func (m prefixMap) apply(path string) string {
	for _, entry := range slices.Backward(m) {
		if rest, ok := strings.CutPrefix(path, entry.old); ok {
			return entry.new + rest
		}
	}
	return path
}

// parseForwarded applies the flags that were given as the values of others.
func (o *ccOptions) parseForwarded() error {
	if o.preprocessorArgs != nil {
		if err := parseForPreprocessor(o.command(), o.preprocessorArgs); err != nil {
			return fmt.Errorf("after -Xpreprocessor: %w", err)
		}
	}
	if err := o.clangCommand().Parse(o.clangArgs); err != nil {
		return fmt.Errorf("after -Xclang: %w", err)
	}
	return o.pipeline.parseForwarded(o.llvmArgs)
}

// finishSearchPaths adds the directories of the environment and of the system to those of the flags.
func (o *ccOptions) finishSearchPaths() {
	pp := &o.frontend.Preprocess
	for _, dirs := range [][]string{pp.QuoteDirs, pp.IncludeDirs, pp.SystemDirs, o.afterDirs, o.link.Dirs} {
		for i, dir := range dirs {
			dirs[i] = o.tools.ExpandSysroot(dir)
		}
	}
	pp.IncludeDirs = append(pp.IncludeDirs, toolchain.EnvironmentPath("CPATH")...)
	pp.SystemDirs = append(pp.SystemDirs, toolchain.EnvironmentPath("C_INCLUDE_PATH")...)
	if !o.noOwnHeaders {
		pp.Headers = include.Headers()
	}
	if !o.noStdInclude {
		pp.StandardDirs = o.tools.IncludeDirs()
	}
	pp.StandardDirs = append(pp.StandardDirs, o.afterDirs...)
}

// finish fills in what depends on the whole command line or the environment.
func (o *ccOptions) finish() error {
	if err := o.parseForwarded(); err != nil {
		return err
	}
	if err := o.includePrecompiled(); err != nil {
		return err
	}
	if err := o.finishSanitizers(); err != nil {
		return err
	}
	o.frontend.Machine = o.code
	o.float.apply(&o.frontend, hasFeature(o.code, "fma"))
	o.link.FlushSubnormals = o.float.flushesSubnormals(o.link.Shared)
	if o.link.DebugCompression != "" {
		o.assemblerArgs = append(o.assemblerArgs, "--compress-debug-sections="+o.link.DebugCompression)
	}
	o.finishSearchPaths()
	pp := &o.frontend.Preprocess
	pp.MapPath = o.macroPrefixes.apply
	if !pp.NoSystemMacros {
		pp.Macros = append(o.codeMacros(), pp.Macros...)
	}

	o.frontend.MapDebugPath, o.frontend.Producer = o.debugPrefixes.apply, "gocc "+version
	if dir, err := os.Getwd(); err == nil && o.frontend.Directory == "" {
		o.frontend.Directory = o.debugPrefixes.apply(dir)
	}

	pp.Now = time.Now()
	if epoch := os.Getenv("SOURCE_DATE_EPOCH"); epoch != "" {
		const endOfYear9999 = 253402300799
		seconds, err := strconv.ParseInt(epoch, 10, 64)
		if err != nil || seconds < 0 || seconds > endOfYear9999 {
			return fmt.Errorf("SOURCE_DATE_EPOCH must be a number of seconds from 0 to %d, not '%s'", endOfYear9999, epoch)
		}
		pp.Now = time.Unix(seconds, 0).UTC()
	}

	for i, in := range o.inputs {
		if in.lang == linkerInput && o.stopAt == preprocessed && (in.name == "-" || in.name == os.DevNull) {
			o.inputs[i].lang = langC
		} else if in.lang == linkerInput && in.name == "-" {
			return errors.New("-E or -x is required when the input is standard input")
		}
	}
	if o.emitIR && o.stopAt == linked {
		return errors.New("-emit-llvm needs -S or -c, and so does -emit-bitcode")
	}
	if o.dependencies.generated && !o.dependencies.only {
		return errors.New("-MG needs -M or -MM")
	}
	return nil
}

// newReporter returns a reporter set up as the flags ask, and those of the -W
// flags that it does not know.
func (o *ccOptions) newReporter() (rep *diag.Reporter, unknown []string) {
	rep = &diag.Reporter{Color: o.color, NoCarets: o.noCarets, ErrorLimit: o.errorLimit}
	if o.errorLimit == 0 {
		rep.ErrorLimit = -1
	}
	for _, flag := range o.warnings {
		if !rep.SetFlag(flag) {
			unknown = append(unknown, flag)
		}
	}
	return rep, unknown
}
