package main

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/interp"
	"gocc/ir/pass"
	"gocc/ir/rulegen/internal/rules"
	"gocc/ir/text"
	"gocc/midend"
)

const (
	instancesPerRule = 16
	triesPerRule     = 500
	// maxTries applies until the rule has fired once.
	maxTries       = 4000
	inputsPerCheck = 48
)

func ruleFiles(t *testing.T) (files []*rules.File) {
	t.Helper()
	paths, _ := filepath.Glob("../../midend/internal/combine/*.rules")
	for _, path := range paths {
		file, err := rules.Parse(path, read(t, path))
		if err != nil {
			t.Fatal(err)
		}
		if code, err := file.Generate(); err != nil || string(code) != read(t, rules.OutputPath(path)) {
			t.Errorf("%s has changed since go generate was run (%v)", path, err)
		}
		files = append(files, file)
	}
	if files == nil {
		t.Fatal("instcombine's rule files have moved")
	}
	return files
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

var instCombine = sync.OnceValues(func() (pass.ModulePass, error) {
	return midend.NewPassBuilder(midend.Options{}).ParsePipeline("instcombine")
})

// combine runs the pass, and returns how often each rule fired.
func combine(m *ir.Module) (map[string]int, error) {
	fired := map[string]int{}
	count := pass.Instrumentation{Count: func(_ pass.Event, what string, n int) { fired[what] += n }}
	pipeline, err := instCombine()
	if err != nil {
		return nil, err
	}
	err = pass.Run(pipeline, m, pass.Config{Instrumentation: []pass.Instrumentation{count}})
	return fired, errors.Join(err, ir.Verify(m))
}

func show(f *ir.Func) string {
	var b bytes.Buffer
	if err := text.PrintFunc(&b, f); err != nil {
		return err.Error()
	}
	return b.String()
}

// TestRules makes instances of each rule's pattern, and checks that what the pass turns
// them into refines them. A rule whose guard no instance meets must fire in the pass's golden test.
func TestRules(t *testing.T) {
	golden, err := text.Parse("instcombine.ll", read(t, "../../midend/testdata/instcombine.ll"), new(diag.Reporter))
	if err != nil {
		t.Fatal(err)
	}
	firedInGolden, err := combine(golden)
	if err != nil {
		t.Fatal(err)
	}
	guarded, err := rules.Parse("guarded.rules", read(t, "testdata/guarded.rules"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range ruleFiles(t) {
		for _, rule := range file.Rules {
			t.Run(rule.Name, func(t *testing.T) {
				t.Parallel()
				instances := checkRule(t, file, rule.Name, rule.Pattern)
				for _, more := range guarded.Rules {
					if name, _, _ := strings.Cut(more.Name, "/"); name == rule.Name {
						instances += checkRule(t, guarded, name, more.Pattern)
					}
				}
				if instances == 0 && firedInGolden[rule.Name] == 0 {
					t.Errorf("nothing makes %s fire", rule.Pattern)
				}
			})
		}
	}
}

func checkRule(t *testing.T, file *rules.File, name string, pattern *rules.Node) (instances int) {
	for seed, others := uint64(0), 0; instances == 0 && seed < maxTries || seed < triesPerRule && instances < instancesPerRule; seed++ {
		after := instantiate(file, pattern, seed)
		if after == nil {
			continue
		}
		fired, err := combine(after.Module())
		if fired[name] > 0 {
			instances++
		} else if others++; err == nil && others > instancesPerRule {
			continue
		}
		before := instantiate(file, pattern, seed)
		switch {
		case err != nil:
		case fired["runs that used up their budget"] > 0:
			err = errors.New("the rules undo each other")
		// Reassociation changes results, as its flag allows.
		case !strings.Contains(pattern.String(), "allowreassoc"):
			err = refines(after, before)
		}
		if err != nil {
			t.Fatalf("%v\n%sbecame, by %v,\n%s", err, show(before), fired, show(after))
		}
	}
	return instances
}

// refines checks that wherever before is defined, after gives the same: for all inputs of up to 8 bits, and else for edge and random ones.
func refines(after, before *ir.Func) error {
	bits := 0
	for _, param := range before.Params {
		bits += param.Type.Bits
	}
	runs, r := inputsPerCheck, rand.New(rand.NewPCG(1, 2))
	if bits <= 8 {
		runs = 1 << bits
	}
	near := constantsOf(before)
	for run := range runs + len(before.Params) {
		args, rest := make([]*ir.Value, len(before.Params)), int64(run)
		for i, param := range before.Params {
			if args[i] = randomInput(r, param.Type, near); run == runs+i {
				args[i] = ir.Poison(param.Type)
			} else if bits <= 8 {
				args[i], rest = ir.FoldOp(ir.OpBitcast, param.Type, ir.ConstInt(ir.Int(param.Type.Bits), rest)), rest>>param.Type.Bits
			}
		}
		want, err := interp.Call(before, interp.Options{}, args...)
		if err != nil {
			continue
		}
		if got, err := interp.Call(after, interp.Options{}, args...); err != nil || !agrees(got, want, before) {
			names := text.NamesOf(before)
			var shown []string
			for _, arg := range args {
				shown = append(shown, names.Value(arg))
			}
			return errors.Join(err, fmt.Errorf("on %s, the result is no longer %s", strings.Join(shown, ", "), names.Value(want)))
		}
	}
	return nil
}

func constantsOf(f *ir.Func) []int64 {
	numbers := []int64{0}
	for v := range f.Instrs() {
		for _, arg := range v.Args() {
			if arg.Splat().Op == ir.OpConstInt {
				numbers = append(numbers, arg.Splat().Int())
			}
		}
	}
	return numbers
}

func randomInput(r *rand.Rand, t *ir.Type, near []int64) *ir.Value {
	switch {
	case t.IsVector():
		return ir.ConstVector(randomInput(r, t.Elem, near), randomInput(r, t.Elem, near))
	case t.IsFloat():
		return ir.ConstFloat(t, pick(r, 0, math.Copysign(0, -1), 1, -2.5, r.NormFloat64(), r.NormFloat64()*1e20, 1e-42, math.Inf(-1), math.NaN()))
	}
	sign := int64(1) << (min(t.Bits, 64) - 1)
	return ir.ConstInt(t, pick(r, 0, sign, pick(r, near...), -pick(r, near...), r.Int64N(8), int64(r.Uint64())>>r.IntN(64))+pick[int64](r, -1, 0, 0, 1))
}

func agrees(got, want *ir.Value, f *ir.Func) bool {
	switch {
	case got == want || want.Op == ir.OpPoison:
		return true
	case want.Type.IsVector():
		return agrees(got.Member(0), want.Member(0), f) && agrees(got.Member(1), want.Member(1), f)
	case want.Op != ir.OpConstFloat || got.Op != ir.OpConstFloat:
		return false
	}
	return math.IsNaN(got.Float()) && math.IsNaN(want.Float()) || got.Float() == want.Float() && strings.Contains(show(f), "nsz")
}

func TestWrongRewritesAreRejected(t *testing.T) {
	for name, bodies := range map[string][2]string{
		"wrong value":    {"%r = sdiv i8 %x, 2", "%r = ashr i8 %x, 1"},
		"flag kept":      {"%a = add nsw i8 %x, 100\n%r = add nsw i8 %a, -100", "%a = add nsw i8 %x, -100\n%r = add nsw i8 %a, 100"},
		"poison let out": {"%r = select i1 false, i8 %x, i8 0", "%r = and i8 %x, 0"},
	} {
		var funcs [2]*ir.Func
		for i, body := range bodies {
			m, err := text.Parse("t.ll", "define i8 @f(i8 %x) {\n"+body+"\nret i8 %r\n}", new(diag.Reporter))
			if err != nil {
				t.Fatal(err)
			}
			funcs[i] = m.Lookup("f").Func
		}
		if refines(funcs[1], funcs[0]) == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}
