package vectorize_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/interp"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend"
	"gocc/midend/analysis"
)

// eager is a machine on which every vector operation is as cheap as a scalar one, so that whatever is legal is done.
type eager struct {
	analysis.GenericTarget
	hasMasks bool
}

func (m eager) ForFunction(*ir.Func) analysis.MachineTarget { return m }
func (eager) VectorRegisters() int                          { return 16 }
func (m eager) HasLanewise(ir.Op, *ir.Type) bool            { return m.hasMasks }
func (m eager) VectorBits() int                             { return map[bool]int{false: 128, true: 256}[m.hasMasks] }

func (eager) Cost(_ ir.Op, result, operand *ir.Type) int {
	if result.IsVector() || operand.IsVector() {
		return 1
	}
	return 8
}

// A body is random statements on the arrays %a and %b, which may overlap, for the iteration %i.
type body struct {
	strings.Builder
	random  *rand.Rand
	element string
	strides []int
	values  []string // of type i32
	names   int
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (b *body) define(format string, args ...any) string {
	b.names++
	fmt.Fprintf(&b.Builder, "%%v%d = %s\n", b.names, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", b.names)
}

func (b *body) operand() string {
	if b.random.IntN(5) == 0 {
		return pick(b.random, "3", "255", "-7", "4096")
	}
	return pick(b.random, b.values[max(len(b.values)-4, 0):]...)
}

// A place is the element array[stride*i + offset].
type place struct {
	array          string
	stride, offset int
}

func (b *body) place() place {
	return place{pick(b.random, "%a", "%b"), pick(b.random, b.strides...), pick(b.random, 0, 0, 0, 1, 1, -1, 2, 5, -8)}
}

func (b *body) address(p place) string {
	element := b.define("getelementptr %s, ptr %s, i64 %s", b.element, p.array, b.define("mul i64 %%i, %d", p.stride))
	return b.define("getelementptr %s, ptr %s, i64 %d", b.element, element, p.offset)
}

func (b *body) load(p place, extension string) string {
	x := b.define("load %s, ptr %s, align 1", b.element, b.address(p))
	if b.element == "i32" {
		return x
	}
	return b.define("%s %s %s to i32", extension, b.element, x)
}

func (b *body) store(x string, p place) {
	if b.element != "i32" {
		x = b.define("trunc i32 %s to %s", x, b.element)
	}
	fmt.Fprintf(&b.Builder, "store %s %s, ptr %s, align 1\n", b.element, x, b.address(p))
}

func (b *body) condition() string {
	return b.define("icmp %s i32 %s, %s", pick(b.random, "slt", "ult", "ne"), b.values[len(b.values)-1], b.operand())
}

// likeStatements does one operation on each of n neighbouring elements, in any order.
func (b *body) likeStatements(n int) {
	from, to := b.place(), b.place()
	op, extension := pick(b.random, "add", "mul", "sub", "xor"), pick(b.random, "sext", "zext")
	var results []string
	loadsFirst, order := b.random.IntN(2) == 0, b.random.Perm(n)
	for _, k := range order {
		x, y := b.load(place{from.array, from.stride, from.offset + k}, extension), fmt.Sprint(k+2)
		if b.random.IntN(4) == 0 {
			x, y = y, x
		}
		results = append(results, b.define("%s i32 %s, %s", op, x, y))
		if !loadsFirst {
			b.store(results[len(results)-1], place{to.array, to.stride, to.offset + k})
		}
	}
	for j := 0; j < n && loadsFirst; j++ {
		b.store(results[j], place{to.array, to.stride, to.offset + order[j]})
	}
}

func (b *body) statement(mayBranch bool) {
	switch kind := b.random.IntN(12); {
	case kind < 3:
		b.values = append(b.values, b.load(b.place(), pick(b.random, "sext", "zext")))
	case kind < 5:
		b.values = append(b.values, b.define("%s i32 %s, %s", pick(b.random, "add", "sub", "mul", "and", "or", "xor"), b.operand(), b.operand()))
	case kind == 5:
		b.values = append(b.values, b.define("%s i32 %s, %d", pick(b.random, "shl", "lshr", "ashr"), b.operand(), b.random.IntN(18)))
	case kind == 6:
		b.values = append(b.values, b.define("select i1 %s, i32 %s, i32 %s", b.condition(), b.operand(), b.operand()))
	case kind == 7 && mayBranch:
		cond := b.condition()
		label := cond[1:]
		fmt.Fprintf(&b.Builder, "br i1 %s, label %%then.%s, label %%join.%[2]s\nthen.%[2]s:\n", cond, label)
		x := b.operand()
		switch b.random.IntN(4) {
		case 0:
			x = b.load(b.place(), "zext")
		case 1:
			index := b.define("zext i32 %s to i64", b.define("and i32 %s, 15", x))
			x = b.define("load i32, ptr %s", b.define("getelementptr i32, ptr @table, i64 %s", index))
		}
		b.store(x, b.place())
		fmt.Fprintf(&b.Builder, "br label %%join.%s\njoin.%[1]s:\n", label)
	case kind == 8 && b.strides[0] != 1:
		b.likeStatements(max(b.strides[0], 2))
	default:
		b.store(b.operand(), b.place())
	}
}

func newBody(random *rand.Rand, strides []int, values ...string) *body {
	return &body{random: random, element: pick(random, "i8", "i16", "i32"), strides: strides, values: values}
}

// randomLoop returns @kernel as a loop that also carries a total, or a pick, and the last two of its values.
func randomLoop(random *rand.Rand) string {
	b := newBody(random, pick(random, []int{1}, []int{1}, []int{-1}, []int{2}, []int{2}, []int{4}, []int{1, -1, 0, 2, 3}), "%counter")
	if random.IntN(4) == 0 {
		b.values = append(b.values, pick(random, "%previous", "%earlier"))
	}
	b.values = append(b.values, b.load(b.place(), "zext"))
	for range 2 + random.IntN(7) {
		b.statement(true)
	}
	sum := fmt.Sprintf("%s i32 %%total, %s", pick(random, "add", "sub", "xor", "or"), b.operand())
	if random.IntN(4) == 0 {
		sum = fmt.Sprintf(pick(random, "select i1 %s, i32 %%total, i32 %s", "select i1 %s, i32 %s, i32 %%total"), b.condition(), b.operand())
	}
	return table + fmt.Sprintf(`define i32 @kernel(ptr %%a, ptr %%b, i64 %%n) {
entry:
br label %%loop
loop:
%%i = phi i64 [ 0, %%entry ], [ %%next, %%latch ]
%%total = phi i32 [ 5, %%entry ], [ %%sum, %%latch ]
%%previous = phi i32 [ 9, %%entry ], [ %s, %%latch ]
%%earlier = phi i32 [ 2, %%entry ], [ %%previous, %%latch ]
%%counter = trunc i64 %%i to i32
%s
br label %%latch
latch:
%%sum = %s
%%next = add nuw nsw i64 %%i, 1
%%done = icmp eq i64 %%next, %%n
br i1 %%done, label %%exit, label %%loop
exit:
ret i32 %%sum
}
`, b.values[len(b.values)-1], b.String(), sum)
}

const table = "@table = constant [16 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6, i32 -5, i32 3, i32 5, i32 8, i32 9, i32 7, i32 9, i32 300]\n"

// randomSearch returns @kernel as a search through a part of a variable, which it may run off the end of unless it finds something.
func randomSearch(random *rand.Rand) string {
	elements := make([]string, 48)
	for i := range elements {
		elements[i] = fmt.Sprint("i32 ", random.IntN(40))
	}
	elements[47] = "i32 0"
	return fmt.Sprintf(`@list = constant [48 x i32] [%s]
define i32 @kernel(ptr %%a, ptr %%b, i64 %%n) {
entry:
br label %%loop
loop:
%%i = phi i64 [ 0, %%entry ], [ %%next, %%latch ]
%%at = add i64 %%i, %d
%%p = getelementptr i32, ptr @list, i64 %%at
%%x = load i32, ptr %%p
%%counter = trunc i64 %%i to i32
%%found = icmp %s
latch:
%%next = add nuw nsw i64 %%i, 1
%%done = icmp eq i64 %%next, %%n
br i1 %%done, label %%exit, label %%loop
exit:
%%result = phi i32 [ %%counter, %%loop ], [ %s, %%latch ]
ret i32 %%result
}
`, strings.Join(elements, ", "), random.IntN(30),
		pick(random, "eq i32 %x, 0\nbr i1 %found, label %exit, label %latch", "sgt i32 %x, 1\nbr i1 %found, label %latch, label %exit"), pick(random, "-1", "%x"))
}

// randomBlock returns @kernel as runs of like statements, with others between.
func randomBlock(random *rand.Rand) string {
	b := newBody(random, []int{0}, "%counter")
	for range 3 {
		b.likeStatements(pick(random, 2, 4, 8))
		b.statement(false)
	}
	return fmt.Sprintf("define i32 @kernel(ptr %%a, ptr %%b, i64 %%i) {\n%%counter = trunc i64 %%i to i32\n%sret i32 %s\n}\n", b.String(), b.operand())
}

// harness runs the kernel with its arrays at two offsets in a buffer, and returns its result with all of the buffer.
const harness = `
define { i32, [WORDS x i64] } @run(i64 %x, i64 %y, i64 %n) noinline optnone {
%buffer = alloca [WORDS x i64], align 8
store [WORDS x i64] [CONTENTS], ptr %buffer, align 8
%a = getelementptr i8, ptr %buffer, i64 %x
%b = getelementptr i8, ptr %buffer, i64 %y
%result = call i32 @kernel(ptr %a, ptr %b, i64 %n)
%after = load [WORDS x i64], ptr %buffer, align 8
%half = insertvalue { i32, [WORDS x i64] } poison, i32 %result, 0
%both = insertvalue { i32, [WORDS x i64] } %half, [WORDS x i64] %after, 1
ret { i32, [WORDS x i64] } %both
}
`

const bufferWords = 256

func withHarness(kernel string, random *rand.Rand) string {
	words := make([]string, bufferWords)
	for i := range words {
		words[i] = fmt.Sprint("i64 ", int64(random.Uint64()))
	}
	return kernel + strings.NewReplacer("WORDS", fmt.Sprint(bufferWords), "CONTENTS", strings.Join(words, ", ")).Replace(harness)
}

func optimized(t *testing.T, source, pipeline string, machine eager) *ir.Module {
	t.Helper()
	var rep diag.Reporter
	m, err := text.Parse("test.ll", source, &rep)
	if err != nil {
		var messages strings.Builder
		t.Fatal(rep.Flush(&messages), messages.String())
	}
	passes, err := midend.NewPassBuilder(midend.Options{Target: machine}).ParsePipeline(pipeline)
	if err == nil {
		err = pass.Run(passes, m, pass.Config{Jobs: 1})
	}
	if err != nil {
		t.Fatal(err, source)
	}
	return m
}

// outcome returns the kernel's result, and then the words of the buffer.
func outcome(t *testing.T, m *ir.Module, x, y, n int64) []int64 {
	t.Helper()
	both, err := interp.Call(m.Lookup("run").Func, interp.Options{}, ir.ConstInt(ir.I64, x), ir.ConstInt(ir.I64, y), ir.ConstInt(ir.I64, n))
	if err != nil {
		t.Fatal(err)
	}
	numbers := []int64{both.Member(0).Int()}
	for i := range bufferWords {
		numbers = append(numbers, both.Member(1).Member(i).Int())
	}
	return numbers
}

// compare runs random kernels before and after a vectorizer, with their arrays apart and overlapping in several ways.
func compare(t *testing.T, vectorizer string, kernels uint64, generate func(*rand.Rand) string) {
	var vectorized uint64
	for seed := range kernels {
		random := rand.New(rand.NewPCG(seed, 0))
		kernel := generate(random)
		source := withHarness(kernel, random)
		machine := eager{hasMasks: seed%2 == 0}
		scalar, vector := optimized(t, source, "verify", machine), optimized(t, source, pick(random, "simplifycfg,", "adce,simplifycfg,")+vectorizer+",verify", machine)
		if !slices.ContainsFunc(slices.Collect(vector.Lookup("kernel").Func.Instrs()), func(v *ir.Value) bool { return v.Type.IsVector() }) {
			continue
		}
		vectorized++
		const start = 400
		for _, distance := range []int64{800, 0, 4, -4, random.Int64N(140) - 70} {
			n := 1 + random.Int64N(44)
			if !slices.Equal(outcome(t, scalar, start, start+distance, n), outcome(t, vector, start, start+distance, n)) {
				t.Fatalf("seed %d differs with the arrays %d bytes apart and n = %d\n%s", seed, distance, n, kernel)
			}
		}
	}
	if vectorized < kernels/4 {
		t.Errorf("only %d of %d kernels were vectorized", vectorized, kernels)
	}
}

func TestVectorLoopsDoWhatScalarOnesDo(t *testing.T) { compare(t, "loop-vectorize", 1000, randomLoop) }

func TestVectorSearchesStopWhereScalarOnesDo(t *testing.T) {
	compare(t, "loop-vectorize", 100, randomSearch)
}

func TestPackedStatementsDoWhatScalarOnesDo(t *testing.T) {
	compare(t, "instcombine,slp-vectorizer", 300, randomBlock)
}
