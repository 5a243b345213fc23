package frontend

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"gocc/frontend/internal/attribute"
	"gocc/frontend/internal/check"
	"gocc/frontend/internal/preprocess"
	"gocc/frontend/internal/token"
	"gocc/frontend/internal/types"
	"gocc/ir"
	"gocc/ir/diag"
)

// Preprocess writes the file with the given name and text to w as -E does.
func Preprocess(w io.Writer, name, text string, opts *Options, rep *diag.Reporter) error {
	pp := newPreprocessor(name, text, opts, token.NewTable(opts.language()), rep)
	if err := pp.Print(w, preprocess.Style{
		NoLineMarkers: opts.Preprocess.NoLineMarkers,
		Definitions:   opts.Preprocess.KeepDefinitions,
		OnlyMacros:    opts.Preprocess.OnlyMacros,
	}); err != nil {
		return err
	}
	return rep.Err()
}

func newPreprocessor(name, text string, opts *Options, table *token.Table, rep *diag.Reporter) *preprocess.Preprocessor {
	o := &opts.Preprocess
	cfg := preprocess.Config{
		Language: opts.language(), Assembler: o.Assembler, UnsignedChar: opts.UnsignedChar, Trigraphs: o.Trigraphs,
		EmbedDirs: o.EmbedDirs, OnFile: o.OnFile, OnInclude: o.OnInclude, OnMissing: o.OnMissing, Now: o.Now, MapPath: o.MapPath,
		HasBuiltin: check.HasBuiltin, HasAttribute: attribute.Has, HasCAttribute: attribute.HasC,
		HasFeature: opts.Sanitize.hasFeature,
	}
	cfg.Comments, cfg.MacroComments = o.KeepComments || o.KeepMacroComments, o.KeepMacroComments
	cfg.Dirs, cfg.FirstAngled = o.searchPath()
	if !o.Preprocessed {
		cfg.Predefined, cfg.CommandLine = opts.predefined(), o.commandLine()
	}
	return preprocess.New(name, text, cfg, table, rep)
}

// searchPath lists the header directories, and says where the search for <name> starts.
// #include_next relies on the order. So, as in gcc, a directory counts only where it is
// first named, under whatever name, and naming a system directory with -I does not move it.
func (o *PreprocessOptions) searchPath() (dirs []preprocess.Dir, firstAngled int) {
	var seen directorySet
	system := seen.addNew(o.SystemDirs, true)
	if o.Headers != nil {
		system = append(system, preprocess.Dir{Path: preprocess.OwnDir, System: true, FS: o.Headers})
	}
	system = append(system, seen.addNew(o.StandardDirs, true)...)
	quoted := new(directorySet).addNew(o.QuoteDirs, false)
	return slices.Concat(quoted, seen.addNew(o.IncludeDirs, false), system), len(quoted)
}

// A directorySet knows a directory under any of its names.
type directorySet []fs.FileInfo

// addNew adds the named directories, and returns those that it did not have.
func (s *directorySet) addNew(names []string, system bool) (dirs []preprocess.Dir) {
	for _, name := range names {
		if info, err := os.Stat(cmp.Or(name, ".")); err == nil {
			if slices.ContainsFunc(*s, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
				continue
			}
			*s = append(*s, info)
		}
		dirs = append(dirs, preprocess.Dir{Path: name, System: system})
	}
	return dirs
}

// commandLine returns the directives that -D, -U, -imacros and -include stand for.
func (o *PreprocessOptions) commandLine() string {
	var b strings.Builder
	for _, m := range o.Macros {
		text, _, _ := strings.Cut(m.Text, "\n")
		name, body, hasBody := strings.Cut(text, "=")
		switch {
		case m.Undefine:
			fmt.Fprintf(&b, "#undef %s\n", text)
		case !hasBody:
			fmt.Fprintf(&b, "#define %s 1\n", name)
		case strings.HasSuffix(body, `\`):
			fmt.Fprintf(&b, "#define %s %s/**/\n", name, body)
		default:
			fmt.Fprintf(&b, "#define %s %s\n", name, body)
		}
	}
	for _, name := range o.MacroIncludes {
		fmt.Fprintf(&b, "#__include_macros \"%s\"\n", name)
	}
	for _, name := range o.Includes {
		fmt.Fprintf(&b, "#include \"%s\"\n", name)
	}
	return b.String()
}

// targetMacros defines the macros that no option changes.
//
//go:embed predefined.h
var targetMacros string

// predefined returns the definitions of the predefined macros.
func (o *Options) predefined() string {
	var b strings.Builder
	const optionalMacros = 2 << 10 // more bytes than they take
	b.Grow(optionalMacros + len(targetMacros))
	define := func(when bool, definitions ...string) {
		for _, d := range definitions {
			if when {
				b.WriteString("#define " + d + "\n")
			}
		}
	}
	lang, isC := o.language(), !o.Preprocess.Assembler
	version := map[token.Standard]string{token.C99: "199901L", token.C11: "201112L", token.C17: "201710L", token.C23: "202311L", token.C2y: "202400L"}
	define(true, "__STDC__ 1", "__STDC_UTF_16__ 1", "__STDC_UTF_32__ 1",
		"__STDC_EMBED_NOT_FOUND__ 0", "__STDC_EMBED_FOUND__ 1", "__STDC_EMBED_EMPTY__ 2")
	define(!o.Freestanding, "__STDC_HOSTED__ 1")
	define(o.Freestanding, "__STDC_HOSTED__ 0")
	define(isC && lang.Standard > token.C89, "__STDC_VERSION__ "+version[lang.Standard])
	define(!isC, "__ASSEMBLER__ 1")
	if o.Preprocess.NoSystemMacros {
		return b.String()
	}

	gnuInline := o.GNU89Inline || lang.Standard == token.C89
	define(lang.GNU, "linux 1", "unix 1")
	define(!lang.GNU, "__STRICT_ANSI__ 1")
	define(gnuInline, "__GNUC_GNU_INLINE__ 1")
	define(!gnuInline, "__GNUC_STDC_INLINE__ 1")
	define(o.OptLevel == 0, "__NO_INLINE__ 1")
	define(o.OptLevel > 0, "__OPTIMIZE__ 1")
	define(o.OptSize, "__OPTIMIZE_SIZE__ 1")
	define(o.UnsignedChar, "__CHAR_UNSIGNED__ 1")
	define(o.ShortWchar, "__WCHAR_TYPE__ unsigned short", "__WCHAR_MIN__ 0", "__WCHAR_MAX__ 65535", "__WCHAR_WIDTH__ 16",
		"__SIZEOF_WCHAR_T__ 2", "__WCHAR_UNSIGNED__ 1", `__clang_wide_literal_encoding__ "UTF-16"`)
	define(!o.ShortWchar, "__WCHAR_TYPE__ int", "__WCHAR_MIN__ (-__WCHAR_MAX__ - 1)", "__WCHAR_MAX__ 2147483647", "__WCHAR_WIDTH__ 32",
		"__SIZEOF_WCHAR_T__ 4", `__clang_wide_literal_encoding__ "UTF-32"`)
	define(true, "__BITINT_MAXWIDTH__ "+strconv.Itoa(types.MaxBitIntWidth))
	mode := o.floatMode()
	isFinite := mode.Flags&ir.NoNaNs != 0 && mode.Flags&ir.NoInfs != 0
	define(mode.Flags|ir.AllowContract == ir.FastMath && mode.NoErrno && !mode.IsStrict(), "__FAST_MATH__ 1")
	define(isFinite, "__FINITE_MATH_ONLY__ 1")
	define(!isFinite, "__FINITE_MATH_ONLY__ 0")
	define(mode.NoErrno, "__NO_MATH_ERRNO__ 1")
	define(o.Exceptions, "__EXCEPTIONS 1")
	define(o.PIC, "__PIC__ 2", "__pic__ 2")
	define(o.PIE, "__PIE__ 2", "__pie__ 2")
	define(o.StackProtector > 0, [...]string{"", "__SSP__ 1", "__SSP_STRONG__ 2", "__SSP_ALL__ 3"}[o.StackProtector])
	define(o.Sanitize.hasFeature("address_sanitizer"), "__SANITIZE_ADDRESS__ 1")
	define(o.Sanitize.hasFeature("thread_sanitizer"), "__SANITIZE_THREAD__ 1")
	b.WriteString(targetMacros)
	return b.String()
}
