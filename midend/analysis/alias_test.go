package analysis_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gocc/ir"
	"gocc/ir/interp"
	"gocc/midend/analysis"
)

// randomAddress writes instructions that compute the pointer %NAME from one of two objects, and the numbers %x and %y.
func randomAddress(w *strings.Builder, random *rand.Rand, name string) {
	p := pick(random, "%object", "%object", "%object", "%other", "%either")
	for step := range random.IntN(3) {
		next, index := fmt.Sprintf("%%%s%d", name, step), fmt.Sprint("i64 ", random.IntN(9)-4)
		if random.IntN(3) > 0 {
			op := pick(random, "add", "add nsw", "add nuw", "mul", "mul nsw", "shl", "shl nsw", "or", "or disjoint", "and", "sub nsw")
			fmt.Fprintf(w, "%s.n = %s i4 %s, %d\n", next, op, pick(random, "%x", "%x", "%y"), random.IntN(4))
			fmt.Fprintf(w, "%s.i = %s i4 %[1]s.n to i64\n", next, pick(random, "sext", "sext", "zext", "zext nneg"))
			index = pick(random, "i64 "+next+".i", "i4 "+next+".n")
		}
		fmt.Fprintf(w, "%s = getelementptr %s, ptr %s, %s\n", next, pick(random, "i8", "i32", "i32", "[3 x i32]", "[4 x i32]"), p, index)
		p = next
	}
	fmt.Fprintf(w, "%%%s = getelementptr i8, ptr %s, i64 %d\n", name, p, pick(random, 0, 0, 1, 4, 8))
}

// randomAddresses returns a function whose result is the distance from %q to %p. The two objects are further apart than any offset.
func randomAddresses(random *rand.Rand) string {
	var w strings.Builder
	w.WriteString(`define i64 @f(i4 %x, i4 %y) {
%object = alloca [1024 x i8], align 2048
%other = alloca [1024 x i8], align 2048
%c = icmp slt i4 %x, %y
%either = select i1 %c, ptr %object, ptr %other
`)
	randomAddress(&w, random, "p")
	randomAddress(&w, random, "q")
	w.WriteString("%a = ptrtoint ptr %p to i64\n%b = ptrtoint ptr %q to i64\n%distance = sub i64 %a, %b\nret i64 %distance\n}\n")
	return w.String()
}

func TestAliasResultsHoldForEveryIndex(t *testing.T) {
	answers := map[analysis.AliasResult]int{}
	for seed := range 600 {
		random := seeded(seed)
		source := randomAddresses(random)
		f, named := parse(t, source)
		size, otherSize := pick[int64](random, 1, 4, 8), pick[int64](random, 1, 4, 8)
		result := new(analysis.Aliases).Alias(analysis.LocationAt(named["p"], size), analysis.LocationAt(named["q"], otherSize))
		fixed, isFixed := analysis.PointerDistance(named["p"], named["q"])
		answers[result]++
		for input := int64(0); input < 256 && result != analysis.MayAlias; input += 3 {
			got, err := interp.Call(f, interp.Options{}, ir.ConstInt(ir.Int(4), input&15), ir.ConstInt(ir.Int(4), input>>4))
			if errors.Is(err, interp.ErrUndefined) || err == nil && got.Op == ir.OpPoison {
				continue
			} else if err != nil {
				t.Fatal(err)
			}
			distance, want := got.Int(), analysis.NoAlias
			if distance == 0 {
				want = analysis.MustAlias
			} else if -size < distance && distance < otherSize {
				want = analysis.PartialAlias
			}
			if result != want || isFixed && fixed != distance {
				t.Fatalf("%d and %d bytes at a distance of %d were given answer %d and distance %d\n%s", size, otherSize, distance, result, fixed, source)
			}
		}
	}
	if answers[analysis.NoAlias] < 100 || answers[analysis.MustAlias] == 0 || answers[analysis.PartialAlias] == 0 {
		t.Errorf("too few definite answers: %v", answers)
	}
}
