package frontend_test

import (
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"gocc/frontend"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/text"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestLowering holds the IR of small programs to golden files. Programs that run
// show that the IR is right; these show what it tells the optimizer and the linker.
func TestLowering(t *testing.T) {
	for golden, test := range map[string]struct {
		source string
		opts   frontend.Options
	}{
		"promises.ll":         {"promises.c", frontend.Options{OptLevel: 2}},
		"promises-relaxed.ll": {"promises.c", frontend.Options{OptLevel: 2, Standard: "c99", Wrapv: true, NoStrictAliasing: true}},
		"builtins.ll":         {"builtins.c", frontend.Options{OptLevel: 2}},
		"calls.ll":            {"calls.c", frontend.Options{}},
		"symbols.ll":          {"symbols.c", frontend.Options{OptLevel: 2, PIC: true, PIE: true}},
		"symbols-shared.ll":   {"symbols.c", frontend.Options{PIC: true, Common: true, GNU89Inline: true, StackProtector: 2}},
	} {
		t.Run(golden, func(t *testing.T) {
			t.Chdir("testdata/lowering")
			source, err := os.ReadFile(test.source)
			if err != nil {
				t.Fatal(err)
			}
			m, err := frontend.Compile(test.source, string(source), &test.opts, &diag.Reporter{})
			if err != nil {
				t.Fatal(err)
			}
			var got strings.Builder
			if err := errors.Join(ir.Verify(m), text.Print(&got, m)); err != nil {
				t.Fatal(err)
			}
			if *update {
				if err := os.WriteFile(golden, []byte(got.String()), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(golden)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), got.String()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
