package codegen

import (
	"fmt"
	"strconv"

	"gocc/codegen/internal/settings"
	"gocc/ir"
	"gocc/ir/pass"
)

// Record writes the options into m, wherever m does not say otherwise. They then hold
// for its functions when it is printed, linked with others, or compiled by LLVM.
func (o Options) Record(m *ir.Module) error {
	t, err := newTarget(o)
	if err != nil {
		return err
	}
	for f := range m.Funcs() {
		f.Attrs.Func |= ir.UnwindTable // gocc always writes one, and LLVM only if it is asked
	}
	return o.record(m, t)
}

func (o Options) record(m *ir.Module, t target) error {
	if err := o.check(); err != nil {
		return err
	}
	o.recordFlags(m)
	o.recordBinding(m)
	// Most functions come with the same attributes, and can leave with one shared set.
	var before, after ir.StringAttrs
	known := false
	for f := range m.Funcs() {
		if !known || !f.Attrs.Strings.Equal(before) {
			completed, err := o.complete(f.Attrs.Strings, t)
			if err != nil {
				return err
			}
			before, after, known = f.Attrs.Strings, completed, true
		}
		f.Attrs.Strings = after
		if f.Align == 0 {
			f.Align = int64(o.FunctionAlign)
		}
		if o.NoRedZone {
			f.Attrs.Func |= ir.NoRedZone
		}
		if o.OptSize && !f.Has(ir.OptNone) {
			f.Attrs.Func |= ir.OptSize
		}
	}
	return nil
}

// complete adds the string attributes that attrs lacks.
func (o Options) complete(attrs ir.StringAttrs, t target) (ir.StringAttrs, error) {
	lacks := func(key string) bool {
		_, has := attrs.Lookup(key)
		return !has
	}
	for _, setting := range []struct {
		wanted     bool
		key, value string
	}{
		{o.FramePointer, settings.FramePointer, "all"},
		{o.StackClashProtection, settings.ProbeStack, "inline-asm"},
		{o.StackProtectorBuffer != 0, settings.ProtectorBuffer, strconv.Itoa(o.StackProtectorBuffer)},
		{o.ZeroRegisters != "", settings.ZeroRegisters, o.ZeroRegisters},
		{o.VectorWidth != 0, settings.VectorWidth, strconv.Itoa(o.VectorWidth)},
		{o.NoJumpTables, settings.NoJumpTables, "true"},
		{o.RealignStack, settings.StackRealign, ""},
	} {
		if setting.wanted && lacks(setting.key) {
			attrs = attrs.With(setting.key, setting.value)
		}
	}
	if (o.CPU != "" || o.Features != "") && lacks(settings.CPU) {
		return t.WithProcessor(attrs)
	}
	return attrs, nil
}

func (o Options) check() error {
	const mostLoopAlign = 128
	isAlignment := func(n int) bool { return n >= 0 && n&(n-1) == 0 }
	switch {
	case !isAlignment(o.FunctionAlign):
		return fmt.Errorf("functions cannot be aligned to %d bytes, which is no power of two", o.FunctionAlign)
	case !isAlignment(o.LoopAlign) || o.LoopAlign > mostLoopAlign:
		return fmt.Errorf("loops cannot be aligned to %d bytes, which is no power of two up to %d", o.LoopAlign, mostLoopAlign)
	}
	return nil
}

// recordBinding marks the functions that are to be called without the procedure linkage table.
func (o Options) recordBinding(m *ir.Module) {
	if !o.NoPLT {
		return
	}
	m.SetFlag(ir.ModuleFlag{Key: settings.LibraryCallsUseGOT, Value: 1, Merge: ir.MergeMax})
	for _, g := range m.Globals() {
		if g.Func != nil && (g.IsDeclaration() || g.Linkage == ir.AvailableExternally) {
			g.Func.Attrs.Func |= ir.NonLazyBind
		}
	}
}

func (o Options) recordFlags(m *ir.Module) {
	// Code that may be loaded in more ways is right for the fewer too.
	if o.Relocation > relocationOf(m) {
		SetRelocation(m, o.Relocation)
	}
	if o.CFProtection || o.BranchProtection {
		m.SetFlag(ir.ModuleFlag{Key: settings.BranchProtection, Value: 1, Merge: ir.MergeMin})
	}
	if o.CFProtection || o.ReturnProtection {
		m.SetFlag(ir.ModuleFlag{Key: settings.ReturnProtection, Value: 1, Merge: ir.MergeMin})
	}
	if o.SemanticInterposition && settings.MayBeShared(m) {
		m.SetFlag(ir.ModuleFlag{Key: ir.SemanticInterposition, Value: 1, Merge: ir.MergeError})
	}
	if o.MediumCodeModel {
		m.SetFlag(ir.ModuleFlag{Key: settings.CodeModel, Value: settings.MediumModel, Merge: ir.MergeError})
	}
	if m.Unit != nil && o.DwarfVersion != 0 {
		m.Unit.DwarfVersion = o.DwarfVersion
	}
}

// recordOptions starts every pipeline, even a slice of one.
type recordOptions struct {
	pass.Required
	options Options
	target  target
	// isLegalized says that the slice starts after legalization.
	isLegalized bool
}

func (recordOptions) Name() string { return "record-options" }

func (p recordOptions) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	if p.isLegalized && (p.options.CPU != "" || p.options.Features != "") {
		markNarrowArguments(m)
	}
	if err := p.options.record(m, p.target); err != nil {
		pass.Fail(ir.Loc{}, "%v", err)
	}
	settings.Check(m)
	return pass.PreserveNone()
}

// markNarrowArguments finds the functions that were legalized without naming a
// processor: for the baseline, or by the first release, which passed all vectors as that does.
func markNarrowArguments(m *ir.Module) {
	for f := range m.Funcs() {
		_, hasCPU := f.Attrs.Strings.Lookup(settings.CPU)
		_, hasFeatures := f.Attrs.Strings.Lookup(settings.Features)
		if !hasCPU && !hasFeatures {
			f.Attrs.Strings = f.Attrs.Strings.With(settings.NarrowArguments, "")
		}
	}
}
