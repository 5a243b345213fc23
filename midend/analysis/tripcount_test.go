package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gocc/ir"
	"gocc/ir/pass"
	"gocc/midend/analysis"
)

// A byteLoop is a loop of one block, with a counter of 8 bits.
type byteLoop struct {
	stays        ir.Pred
	step         int8
	flag         string
	start, limit string // a parameter or a number
	testsNext    bool
	guarded      bool // it is entered only if the start passes the test
	calls        bool // it calls a function that may not return
}

func randomByteLoop(random *rand.Rand) byteLoop {
	number := func() string { return fmt.Sprint(pick(random, 0, 1, -1, 127, -128, random.IntN(256)-128)) }
	return byteLoop{
		stays:     pick(random, predicates...),
		step:      pick[int8](random, 1, 1, -1, 2, -2, 3, -3, 4, 64, -128),
		flag:      pick(random, "", "nsw", "nuw"),
		start:     pick(random, "%start", number()),
		limit:     pick(random, "%limit", number()),
		testsNext: random.IntN(2) == 0,
		guarded:   random.IntN(2) == 0,
		calls:     random.IntN(2) == 0,
	}
}

func (l byteLoop) String() string {
	enter, call, tested := "br label %loop", "", "%i"
	if l.guarded {
		enter = fmt.Sprintf("%%any = icmp %s i8 %s, %s\nbr i1 %%any, label %%preheader, label %%exit\npreheader:\n", l.stays, l.start, l.limit) + enter
	} else {
		enter = "br label %preheader\npreheader:\n" + enter
	}
	if l.calls {
		call = "call void @g()"
	}
	if l.testsNext {
		tested = "%next"
	}
	return fmt.Sprintf(`declare void @g()
define void @f(i8 %%start, i8 %%limit) {
%s
loop:
%%i = phi i8 [ %s, %%preheader ], [ %%next, %%loop ]
%s
%%next = add %s i8 %%i, %d
%%more = icmp %s i8 %s, %s
br i1 %%more, label %%loop, label %%exit
exit:
ret void
}`, enter, l.start, call, l.flag, l.step, l.stays, tested, l.limit)
}

type ending int

const (
	leaves ending = iota
	branchesOnPoison
	goesOnForEver
)

// run returns how often the loop passes its test, and what happens then.
func (l byteLoop) run(i, limit uint8) (passes uint64, end ending) {
	for isPoison := false; passes <= 256; passes++ {
		next := i + uint8(l.step)
		wraps := l.flag == "nsw" && int(int8(i))+int(l.step) != int(int8(next)) || l.flag == "nuw" && next < i
		tested := i
		if l.testsNext {
			tested, isPoison = next, wraps
		}
		if isPoison {
			return passes, branchesOnPoison
		}
		if !holds(l.stays, tested, limit) {
			return passes, leaves
		}
		i, isPoison = next, wraps
	}
	return passes, goesOnForEver
}

// evaluate returns a count, given the values of its terms.
func evaluate(c analysis.Count, valueOf func(*ir.Value) uint8) uint64 {
	sum := func(s analysis.Sum) uint8 {
		total := uint8(s.Const)
		for _, term := range s.Terms {
			total += uint8(term.Scale) * valueOf(term.Value)
		}
		return total
	}
	if g := c.Guard; g != nil && !holds(g.Pred, sum(g.X), sum(g.Y)) {
		return 0
	}
	return uint64(sum(c.Distance)) / c.Step
}

func TestTripCountsAreThoseOfRunningTheLoop(t *testing.T) {
	const loops = 6000
	counted := 0
	for seed := range loops {
		random := seeded(seed)
		l := randomByteLoop(random)
		f, named := parse(t, l.String())
		var count analysis.Count
		var known bool
		var preheader *ir.Block
		inspect(t, f, func(am *pass.FunctionAnalyses) {
			loop := analysis.Loops.Result(f, am).Loops[0]
			preheader = loop.Preheader()
			count, known = analysis.BackEdgeCount(loop)
		})
		if !known {
			continue
		}
		counted++
		for range 40 {
			number := func() uint8 { return uint8(pick(random, 0, 127, random.IntN(256)) + random.IntN(5) - 2) }
			args := map[*ir.Value]uint8{named["start"]: number(), named["limit"]: number()}
			valueOf := func(v *ir.Value) uint8 {
				if v.IsConst() {
					return uint8(v.Uint())
				}
				return args[v]
			}
			start, limit := valueOf(named["i"].Incoming(preheader)), valueOf(named["more"].Arg(1))
			if l.guarded && !holds(l.stays, start, limit) {
				continue
			}
			got := evaluate(count, valueOf)
			want, end := l.run(start, limit)
			// The call may end the program just before its behaviour becomes undefined, so the loop must get that far.
			isCutShort := end == branchesOnPoison && l.calls && got < want
			if end == goesOnForEver || end == leaves && got != want || isCutShort {
				t.Fatalf("from %d to %d it passes %d times, with ending %d, but was counted %d\n%s", start, limit, want, end, got, l)
			}
		}
	}
	if counted < loops/5 {
		t.Errorf("only %d of %d loops were counted", counted, loops)
	}
}
