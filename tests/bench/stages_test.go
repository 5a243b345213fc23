package main

import (
	"io"
	"os"
	"testing"

	"gocc/codegen"
	"gocc/frontend"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/midend"
	"gocc/runtime/include"
)

// BenchmarkStages measures each stage, on one thread, on the 100,000 lines of Duktape.
// Each of the front end's three includes those before it.
func BenchmarkStages(b *testing.B) {
	const path = "/usr/share/duktape/duktape.c"
	source, err := os.ReadFile(path)
	if err != nil {
		b.Skip(path + " is missing; install the duktape-dev package")
	}
	text, rep := string(source), new(diag.Reporter)
	options := func(level int) *frontend.Options {
		return &frontend.Options{OptLevel: level, Preprocess: frontend.PreprocessOptions{
			Headers: include.Headers(), StandardDirs: []string{"/usr/include/x86_64-linux-gnu", "/usr/include"},
		}}
	}
	var m *ir.Module
	lower := func(level int) func() error {
		return func() (err error) {
			m, err = frontend.Compile(path, text, options(level), rep)
			return err
		}
	}
	optimize := func(level midend.Level) func() error {
		return func() error {
			return pass.Run(midend.NewPassBuilder(midend.Options{}).DefaultPipeline(level), m, pass.Config{Jobs: 1})
		}
	}
	generate := func(level int) func() error {
		return func() error {
			pipeline, err := codegen.NewPassBuilder(codegen.Options{OptLevel: level}).BuildPipeline(io.Discard)
			if err != nil {
				return err
			}
			return pass.Run(pipeline, m, pass.Config{Jobs: 1})
		}
	}
	measureLast(b, "preprocess", func() error { return frontend.Preprocess(io.Discard, path, text, options(2), rep) })
	measureLast(b, "check", func() error { return frontend.Check(path, text, options(2), rep) })
	measureLast(b, "lower", lower(2))
	measureLast(b, "optimize", lower(2), optimize(midend.O2))
	measureLast(b, "generate-O0", lower(0), optimize(midend.O0), generate(0))
	measureLast(b, "generate-O2", lower(2), optimize(midend.O2), generate(2))
}

// measureLast runs steps in order, and times the last.
func measureLast(b *testing.B, name string, steps ...func() error) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			b.StopTimer()
			for i, step := range steps {
				if i == len(steps)-1 {
					b.StartTimer()
				}
				if err := step(); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
