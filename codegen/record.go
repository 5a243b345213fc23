package codegen

import (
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
	return o.record(m, t)
}

func (o Options) record(m *ir.Module, t target) error {
	o.recordFlags(m)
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
	if o.FramePointer && lacks(settings.FramePointer) {
		attrs = attrs.With(settings.FramePointer, "all")
	}
	if o.StackClashProtection && lacks(settings.ProbeStack) {
		attrs = attrs.With(settings.ProbeStack, "inline-asm")
	}
	if (o.CPU != "" || o.Features != "") && lacks(settings.CPU) {
		return t.WithProcessor(attrs)
	}
	return attrs, nil
}

func (o Options) recordFlags(m *ir.Module) {
	// Code that may be loaded in more ways is right for the fewer too.
	if o.Relocation > relocationOf(m) {
		SetRelocation(m, o.Relocation)
	}
	if o.CFProtection {
		m.SetFlag(ir.ModuleFlag{Key: settings.BranchProtection, Value: 1, Merge: ir.MergeMin})
		m.SetFlag(ir.ModuleFlag{Key: settings.ReturnProtection, Value: 1, Merge: ir.MergeMin})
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
