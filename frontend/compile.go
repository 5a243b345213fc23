// Package frontend translates C into IR.
package frontend

import (
	"gocc/frontend/internal/ast"
	"gocc/frontend/internal/check"
	"gocc/frontend/internal/lower"
	"gocc/frontend/internal/parse"
	"gocc/frontend/internal/preprocess"
	"gocc/frontend/internal/token"
	"gocc/ir"
	"gocc/ir/diag"
)

// Compile translates the file with the given name and text. What is wrong with
// the program goes to rep, and the error is then [diag.ErrReported].
func Compile(name, text string, opts *Options, rep *diag.Reporter) (*ir.Module, error) {
	unit, source := analyze(name, text, opts, rep)
	if err := rep.Err(); err != nil {
		return nil, err
	}
	if original, marked := preprocess.OriginalName(text); marked && opts.Preprocess.Preprocessed {
		name = original // the .i file is often a temporary one
	}
	config := opts.lowering()
	if opts.describesMacros() {
		config.Debug.Macros = source.History()
	}
	return lower.Unit(name, unit, &rep.Sources, config), nil
}

// Check reports what [Compile] would, and translates nothing.
func Check(name, text string, opts *Options, rep *diag.Reporter) error {
	analyze(name, text, opts, rep)
	return rep.Err()
}

func analyze(name, text string, opts *Options, rep *diag.Reporter) (*ast.Unit, *preprocess.Preprocessor) {
	table := token.NewTable(opts.language())
	checker := check.New(check.Config{
		Language:         opts.language(),
		UnsignedChar:     opts.UnsignedChar,
		ShortEnums:       opts.ShortEnums,
		ShortWchar:       opts.ShortWchar,
		MSExtensions:     opts.MSExtensions,
		GNU89Inline:      opts.GNU89Inline,
		Freestanding:     opts.Freestanding,
		IsOrdinary:       opts.isOrdinary,
		Float:            opts.floatMode(),
		Wrapv:            opts.Wrapv,
		OpenMPSIMD:       opts.OpenMPSIMD,
		StrictFlexArrays: opts.StrictFlexArrays,
		Sanitizes:        opts.Sanitize.checks() != 0,
		Processor:        opts.processor,
	}, table, rep)
	source := newPreprocessor(name, text, opts, table, rep)
	if opts.describesMacros() {
		source.KeepHistory()
	}
	parse.Unit(source, table, checker, rep)
	return checker.Finish(), source
}

func (o *Options) describesMacros() bool { return o.Debug && o.DebugMacros }

func (o *Options) lowering() lower.Config {
	config := lower.Config{
		Optimize:         o.OptLevel > 0,
		Wrapv:            o.Wrapv,
		Trapv:            o.Trapv,
		NullIsValid:      o.NullIsValid,
		WrapPointers:     o.Wrapv || o.WrapvPointer,
		StrictAliasing:   o.OptLevel > 0 && !o.NoStrictAliasing,
		FiniteLoops:      o.language().Standard >= token.C11,
		Exceptions:       o.Exceptions,
		NoTailCalls:      o.NoTailCalls,
		Common:           o.Common,
		PIC:              o.PIC,
		PIE:              o.PIE,
		Visibility:       o.Visibility,
		NoBuiltin:        o.NoBuiltin || o.Freestanding,
		NoBuiltins:       o.NoBuiltins,
		OptSize:          o.OptSize,
		StackProtector:   [...]ir.FuncAttrs{0, ir.StackProtect, ir.StackProtectStrong, ir.StackProtectAll}[o.StackProtector],
		StrictFlexArrays: o.StrictFlexArrays,
		Sanitize:         o.Sanitize.lowering(),
		MapPath:          o.MapDebugPath,
		AutoInit:         map[string]lower.AutoInit{"zero": lower.ZeroInit, "pattern": lower.PatternInit}[o.AutoInit],
	}
	config.InstrumentFunctions, config.CallMcount = o.InstrumentFunctions, o.CallMcount
	if o.Debug {
		config.Debug = &ir.CompileUnit{Directory: o.Directory, Producer: o.Producer, Optimized: o.OptLevel > 0, LinesOnly: o.DebugLinesOnly}
	}
	return config
}
