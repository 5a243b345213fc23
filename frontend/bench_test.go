package frontend_test

import (
	"io"
	"os"
	"testing"

	"gocc/frontend"
	"gocc/ir/diag"
	"gocc/runtime/include"
)

// BenchmarkStages measures the front end, up to the end of each stage, on the
// 100,000 lines of Duktape that the duktape-dev package installs.
func BenchmarkStages(b *testing.B) {
	const path = "/usr/share/duktape/duktape.c"
	source, err := os.ReadFile(path)
	if err != nil {
		b.Skip(path + " is missing; install the duktape-dev package")
	}
	text := string(source)
	opts := &frontend.Options{OptLevel: 2, Preprocess: frontend.PreprocessOptions{
		Headers: include.Headers(), StandardDirs: []string{"/usr/include/x86_64-linux-gnu", "/usr/include"},
	}}
	stage := func(name string, run func(*diag.Reporter) error) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if err := run(&diag.Reporter{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	stage("preprocess", func(rep *diag.Reporter) error { return frontend.Preprocess(io.Discard, path, text, opts, rep) })
	stage("check", func(rep *diag.Reporter) error { return frontend.Check(path, text, opts, rep) })
	stage("lower", func(rep *diag.Reporter) error {
		_, err := frontend.Compile(path, text, opts, rep)
		return err
	})
}
