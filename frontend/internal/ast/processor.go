package ast

import (
	"iter"
	"strings"

	"gocc/ir"
)

// A Processor is the machine that a function is compiled for.
type Processor struct {
	Attrs ir.StringAttrs // "target-cpu" and "target-features"
}

// Features yields the extensions that the processor has.
func (p *Processor) Features() iter.Seq[string] {
	list, _ := p.Attrs.Lookup("target-features")
	return func(yield func(string) bool) {
		for item := range strings.SplitSeq(list, ",") {
			if name, enabled := strings.CutPrefix(item, "+"); enabled && !yield(name) {
				return
			}
		}
	}
}

// Has reports whether the processor has an extension.
func (p *Processor) Has(feature string) bool {
	for name := range p.Features() {
		if name == feature {
			return true
		}
	}
	return false
}

// ProcessorOf returns the machine that a function is compiled for.
func (u *Unit) ProcessorOf(function *Object) *Processor {
	if function.Processor != nil {
		return function.Processor
	}
	return u.Processor
}

// A CPUTest asks libgcc's description of the processor that a program runs on whether Array[Word] & Mask == Want.
type CPUTest struct {
	Array      string
	Word       int
	Mask, Want uint32
}

// A Clone is a copy of a function, for the processors that pass its test.
type Clone struct {
	Name      string
	Processor *Processor
	Test      CPUTest
}
