package frontend_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"gocc/frontend"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/runtime/include"
)

var (
	mutations    = flag.Int("mutations", 20, "how many mutants of each program TestMutants tries")
	mutationSeed = flag.Uint64("mutations.seed", 1, "the seed of TestMutants")

	word   = regexp.MustCompile(`"(?:\\.|[^"\n])*"|\w+|\n|\S[-+=<>&|.]*`)
	spares = strings.Fields(`void _Bool char long unsigned float _Complex __int128 _Atomic volatile const static extern register
		typedef inline struct union enum sizeof __typeof__ __real__ __auto_type __float128 0 -1 1.5 2i "s" * & ( ) [ ] { } , ; : ? = ... [] [0] ()`)
)

// TestMutants changes a few tokens of each test program. The front end must
// either report an error, or yield valid IR.
func TestMutants(t *testing.T) {
	programs, _ := filepath.Glob("../tests/testdata/programs/*.c")
	wrong, _ := filepath.Glob("testdata/diagnostics/*.c")
	random := rand.New(rand.NewPCG(*mutationSeed, 0))
	for _, path := range append(programs, wrong...) {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		opts := frontend.Options{Preprocess: frontend.PreprocessOptions{
			Headers: include.Headers(), StandardDirs: []string{"/usr/include/x86_64-linux-gnu", "/usr/include"},
		}}
		if strings.Contains(string(source), "-std=c23") {
			opts.Standard = "c23"
		}
		var text strings.Builder
		if frontend.Preprocess(&text, path, string(source), &opts, &diag.Reporter{}) != nil {
			continue
		}
		// Only what follows the last header is changed.
		marker := strings.LastIndex(text.String(), "\" 2\n") + 1
		own := marker + strings.Index(text.String()[marker:], "\n")
		tokens := word.FindAllString(text.String()[own:], -1)
		opts.Preprocess.Preprocessed = true
		for range *mutations {
			opts.OptLevel, opts.Debug = 2*random.IntN(2), random.IntN(2) == 0
			mutant := strings.Join(mutate(random, tokens), " ")
			if problem := survive(text.String()[:own]+mutant, &opts); problem != "" {
				t.Errorf("mutant of %s: %s\n%s", path, problem, mutant)
				break
			}
		}
	}
}

func mutate(random *rand.Rand, tokens []string) []string {
	tokens = slices.Clone(tokens)
	for range 1 + random.IntN(2) {
		i, other := random.IntN(len(tokens)), tokens[random.IntN(len(tokens))]
		if random.IntN(2) == 0 {
			other = spares[random.IntN(len(spares))]
		}
		tokens[i] = []string{"", other, other, other + " " + tokens[i]}[random.IntN(4)]
	}
	return tokens
}

// survive compiles source, and describes a crash or invalid IR.
func survive(source string, opts *frontend.Options) (problem string) {
	defer func() {
		if recover() != nil {
			problem = string(debug.Stack())
		}
	}()
	rep := &diag.Reporter{ErrorLimit: -1}
	rep.SetFlag("-Wall")
	if m, err := frontend.Compile("mutant.c", source, opts, rep); err == nil {
		if err := ir.Verify(m); err != nil {
			return err.Error()
		}
	}
	return ""
}
