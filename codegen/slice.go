package codegen

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/mir"
)

// A Slice is a part of the pipeline, from and to the passes with the given names. An empty name
// stands for that end of the whole. NAME is the first pass of that name, and NAME,1 the second.
type Slice struct {
	StartBefore, StartAfter, StopBefore, StopAfter string
	// Input is the machine functions to go on with, if the slice starts after instruction selection.
	Input []*mir.Func
}

// stages are the passes before the assembly printer, level by level.
type stages struct {
	module   []pass.ModulePass
	function []pass.FunctionPass
	machine  []mir.Pass
}

func namesOf[P interface{ Name() string }](passes []P) (names []string) {
	for _, p := range passes {
		names = append(names, p.Name())
	}
	return names
}

func (s *stages) names() []string {
	return slices.Concat(namesOf(s.module), namesOf(s.function), namesOf(s.machine))
}

// A span gives the positions among all the passes at which a slice starts and stops, and that of instruction selection.
type span struct{ start, stop, selector int }

// cut keeps the passes of a slice.
func (s *stages) cut(slice Slice) (_ span, err error) {
	names := s.names()
	locate := func(before, after string, otherwise int) int {
		name := cmp.Or(before, after)
		i := indexOfInstance(names, name)
		switch {
		case name == "":
			return otherwise
		case i < 0:
			err = fmt.Errorf("the pipeline has no pass '%s'; it has %s", name, strings.Join(names, ", "))
		case before == "":
			i++
		}
		return i
	}
	start, stop := locate(slice.StartBefore, slice.StartAfter, 0), locate(slice.StopBefore, slice.StopAfter, len(names))
	if err == nil && start > stop {
		err = errors.New("the pipeline would stop before it starts")
	}
	if err != nil {
		return span{}, err
	}
	selector := len(s.module) + len(s.function)
	s.machine = within(s.machine, selector, start, stop)
	s.function = within(s.function, len(s.module), start, stop)
	s.module = within(s.module, 0, start, stop)
	return span{start, stop, selector}, nil
}

// indexOfInstance returns the position in names of NAME or NAME,N, or -1.
func indexOfInstance(names []string, instance string) int {
	name, number, _ := strings.Cut(instance, ",")
	seen := 0
	for i := range names {
		if names[i] == name {
			if strconv.Itoa(seen) == cmp.Or(number, "0") {
				return i
			}
			seen++
		}
	}
	return -1
}

// within returns those of passes, which are numbered from first, whose numbers are from start up to stop.
func within[P any](passes []P, first, start, stop int) []P {
	clamp := func(i int) int { return min(max(i-first, 0), len(passes)) }
	return passes[clamp(start):clamp(stop)]
}

// numberLabels makes the names of the blocks whose addresses are taken depend on
// the layout alone, so that IR which is read back agrees with its machine functions.
type numberLabels struct {
	pass.Required
	pass.Parallel
}

func (numberLabels) Name() string { return "number-labels" }

func (numberLabels) Run(f *ir.Func, _ *pass.FunctionAnalyses) pass.Preserved {
	for b := range f.Blocks() {
		if b.IsAddressTaken() {
			f.Renumber()
			return pass.PreserveNone()
		}
	}
	return pass.PreserveAll()
}

// A resumeFunction takes the place of instruction selection, when its result has been read from text.
type resumeFunction struct {
	pass.Required
	pass.Parallel
	input []*mir.Func
}

func (resumeFunction) Name() string { return "mir-reader" }

func (r resumeFunction) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	i := slices.IndexFunc(r.input, func(read *mir.Func) bool { return read.IR == f.IR })
	if i < 0 {
		pass.Fail(f.IR.Loc, "the pipeline starts after instruction selection, but the input has no machine function for %s", f.IR.Name())
	}
	*f = *r.input[i]
	return pass.PreserveNone()
}

// The passes that end a pipeline which stops early write a .mir file: the IR, then any machine functions.
type (
	printModule struct {
		pass.Required
		w       io.Writer
		heading string
	}
	printMachineFunction struct {
		pass.Required
		w io.Writer
	}
)

func (printModule) Name() string          { return "ir-printer" }
func (printMachineFunction) Name() string { return "mir-printer" }

func (p printModule) Run(m *ir.Module, _ *pass.ModuleAnalyses) pass.Preserved {
	_, err := io.WriteString(p.w, p.heading)
	return printed(cmp.Or(err, text.Print(p.w, m)))
}

func (p printMachineFunction) Run(f *mir.Func, _ *mir.Analyses) pass.Preserved {
	_, err := io.WriteString(p.w, "\n")
	return printed(cmp.Or(err, f.Print(p.w)))
}

func printed(err error) pass.Preserved {
	if err != nil {
		pass.Fail(ir.Loc{}, "cannot write the output: %v", err)
	}
	return pass.PreserveAll()
}
