package tests

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gocc/frontend"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/interp"
	"gocc/ir/pass"
	"gocc/midend"
	"gocc/tests/internal/generate"
)

var (
	pipelineSeeds     = flag.Uint64("pipelines", 40, "how many seeds TestPassesInAnyOrder tries")
	firstPipelineSeed = flag.Uint64("first-pipeline", 0, "the first of those seeds")
)

// randomPipeline returns transformations in an order that no default pipeline has.
func randomPipeline(pb *midend.PassBuilder, seed uint64) string {
	var names []string
	for _, info := range pb.Passes() {
		needsFile := strings.HasPrefix(info.Name, "dot-") || strings.HasPrefix(info.Name, "pgo-instr-")
		if !strings.Contains(info.Name, "<") && !needsFile && !slices.Contains([]string{"default", "lto", "print", "aa-eval"}, info.Name) {
			names = append(names, info.Name)
		}
	}
	random := rand.New(rand.NewPCG(seed, 2))
	pipeline := []string{[]string{"sroa", "mem2reg", "default<O1>", "default<O3>"}[random.IntN(4)]}
	for range 30 {
		pipeline = append(pipeline, names[random.IntN(len(names))])
	}
	return strings.Join(pipeline, ",")
}

// TestPassesInAnyOrder runs random pipelines on random programs, and interprets those before and after.
func TestPassesInAnyOrder(t *testing.T) {
	for seed := *firstPipelineSeed; seed < *firstPipelineSeed+*pipelineSeeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			m, err := frontend.Compile("program.c", generate.Program(seed), &frontend.Options{OptLevel: 2}, new(diag.Reporter))
			if err != nil {
				t.Fatal(err)
			}
			want, err := interp.Run(m, interp.Options{})
			if err != nil {
				t.Fatal(err)
			}
			pb := midend.NewPassBuilder(midend.Options{})
			text := randomPipeline(pb, seed)
			pipeline, err := pb.ParsePipeline(text)
			if err != nil {
				t.Fatal(err)
			}
			if err = pass.Run(pipeline, m, pass.Config{}); err == nil {
				err = ir.Verify(m)
			}
			var got interp.Result
			if err == nil {
				got, err = interp.Run(m, interp.Options{Seed: 1, MaxSteps: 100 * want.Steps})
			}
			if err != nil || !bytes.Equal(got.Stdout, want.Stdout) {
				t.Errorf("the result is wrong (%v); to name the pass:\ngo run ./tests/difftest -print -seed %d | "+
					"gocc -O2 -w -S -emit-llvm -Xclang -disable-llvm-passes -xc - -o - | gocc-opt -verify-each -check-each -disable-output -passes='%s'", err, seed, text)
			}
		})
	}
}
