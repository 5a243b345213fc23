package tests

import (
	"bytes"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"gocc/ir"
	"gocc/ir/interp"
	"gocc/ir/text"
	"gocc/tests/internal/generate"
)

var operationSeeds = flag.Uint64("operations", 4, "how many seeds TestOperations tries")

const (
	functionsPerSeed  = 400
	inputsPerFunction = 16
	valueSize         = 128
)

// operationsMain calls each of a table of functions on inputs from standard input.
const operationsMain = `#include <stdio.h>
extern void (*const table[])(void *in, void *out);
int main(void) {
	_Alignas(128) static unsigned char in[4][128], out[128];
	while (fread(in, sizeof in, 1, stdin)) {
		table[in[3][0] | in[3][1] << 8](in, out);
		fwrite(out, sizeof out, 1, stdout);
	}
}`

// A trial is a call, and what the interpreter makes of it.
type trial struct {
	f    *ir.Func
	args []*ir.Value
	want *ir.Value
}

// TestOperations runs random operations as selected code, with and without the midend, against the interpreter.
func TestOperations(t *testing.T) {
	main := filepath.Join(t.TempDir(), "main.o")
	run(t, "gcc", "-c", writeFile(t, filepath.Join(t.TempDir(), "main.c"), operationsMain), "-o", main)
	for seed := range *operationSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			source, trials, input := prepareTrials(t, seed)
			path, object, program := writeFile(t, filepath.Join(dir, "m.ll"), source), filepath.Join(dir, "m.o"), filepath.Join(dir, "program")
			commands := []string{"gocc-llc -O0 -filetype=obj -verify-each", "gocc -O2 -c"}
			for _, processor := range runnableProcessors() {
				commands = append(commands, "gocc-llc -O2 -filetype=obj -verify-each -mcpu="+processor)
			}
			for _, command := range commands {
				args := append(strings.Fields(command), path, "-o", object)
				run(t, args[0], args[1:]...)
				run(t, "gocc", main, object, "-lm", "-o", program)
				cmd := exec.Command(program)
				cmd.Stdin = bytes.NewReader(input)
				output, err := cmd.Output()
				if err != nil || len(output) != valueSize*len(trials) {
					t.Fatalf("%s: the program failed: %v", command, err)
				}
				checkTrials(t, command, trials, output)
			}
		})
	}
}

// runnableProcessors returns one processor for each step in features that this machine can run the code of.
func runnableProcessors() []string {
	x := &cpu.X86
	names := []string{"x86-64"}
	for _, step := range []struct {
		name string
		runs bool
	}{
		{"core2", x.HasSSSE3}, {"x86-64-v2", x.HasSSE42}, {"sandybridge", x.HasAVX},
		{"x86-64-v3", x.HasAVX2 && x.HasFMA && x.HasBMI2}, {"x86-64-v4", x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL},
	} {
		if step.runs {
			names = append(names, step.name)
		}
	}
	return names
}

func prepareTrials(t *testing.T, seed uint64) (source string, trials []trial, input []byte) {
	m, random := ir.NewModule("operations"), generate.NewOperations(seed)
	var table []*ir.Value
	for i := range functionsPerSeed {
		f := random.Func(m, fmt.Sprint("f", i))
		table = append(table, throughMemory(f).Address())
		for range inputsPerFunction {
			var args []*ir.Value
			record := make([]byte, 4*valueSize)
			for j, param := range f.Params {
				args = append(args, random.Constant(param.Type))
				args[j].ReadBytes(record[j*valueSize:], 0)
			}
			record[3*valueSize], record[3*valueSize+1] = byte(i), byte(i>>8)
			if want, err := interp.Call(f, interp.Options{}, args...); err == nil {
				trials, input = append(trials, trial{f, args, want}), append(input, record...)
			}
		}
	}
	g := m.NewVar("table", ir.Array(ir.Ptr, len(table)))
	g.Init = ir.ConstAggregate(g.Type, table...)
	var printed strings.Builder
	if err := text.Print(&printed, m); err != nil {
		t.Fatal(err)
	}
	return printed.String(), trials, input
}

// throughMemory adds a function that calls f on arguments at one address, and stores the result at another.
func throughMemory(f *ir.Func) *ir.Func {
	wrapper := f.Module().NewFunc("call_"+f.Name(), ir.FuncType(ir.Void, []*ir.Type{ir.Ptr, ir.Ptr}, false))
	b := ir.AtEnd(wrapper.NewBlock(""))
	var args []*ir.Value
	for i, param := range f.Params {
		args = append(args, b.Load(param.Type, b.PtrAdd(0, wrapper.Params[0], int64(i*valueSize)), 1))
	}
	b.Store(b.Call(f.Type, f.Address(), args...), wrapper.Params[1], 1)
	b.Ret(nil)
	return wrapper
}

func checkTrials(t *testing.T, command string, trials []trial, output []byte) {
	var reported *ir.Func
	for i, trial := range trials {
		got := ir.FoldLoad(trial.want.Type, ir.ConstData(ir.I8, output[i*valueSize:][:valueSize]), 0)
		if trial.f == reported || refines(got, trial.want) {
			continue
		}
		reported = trial.f
		var report strings.Builder
		names := text.NamesOf(trial.f)
		for _, arg := range trial.args {
			report.WriteString(names.Value(arg) + "; ")
		}
		fmt.Fprintf(&report, "gives %s, not %s\n", names.Value(got), names.Value(trial.want))
		if err := text.PrintFunc(&report, trial.f); err != nil {
			t.Fatal(err)
		}
		t.Errorf("%s: %s", command, &report)
	}
}

// refines reports whether got may stand for want: anything may for poison, and any NaN for another.
func refines(got, want *ir.Value) bool {
	for i := range want.Type.Len {
		if !refines(got.Member(i), want.Member(i)) {
			return false
		}
	}
	return want.Type.IsVector() || got == want || want.Op == ir.OpPoison || want.Op == ir.OpConstFloat && want.BigFloat() == nil && got.BigFloat() == nil
}
