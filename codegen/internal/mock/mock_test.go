package mock

import (
	"encoding/binary"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"gocc/codegen/internal/legalize"
	"gocc/codegen/internal/prepare"
	"gocc/codegen/internal/regalloc"
	"gocc/ir"
	"gocc/ir/diag"
	"gocc/ir/pass"
	"gocc/ir/text"
	"gocc/midend"
	"gocc/mir"
)

// kernel multiplies n words at b into those at a, and then mixes the first eight with more values than there are registers.
const kernel = `
define i32 @kernel(ptr noalias %a, ptr noalias %b, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pa = getelementptr inbounds i32, ptr %a, i64 %i
  %pb = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %pa, align 4
  %y = load i32, ptr %pb, align 4
  %product = mul i32 %x, %y
  store i32 %product, ptr %pa, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %mix
mix:
  %v = load <8 x i32>, ptr %a, align 4
  %w = load <8 x i32>, ptr %b, align 4
  %backwards = shufflevector <8 x i32> %w, <8 x i32> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
  %scaled = mul <8 x i32> %v, %backwards
  %larger = call <8 x i32> @llvm.smax.v8i32(<8 x i32> %v, <8 x i32> %w)
  %both = add <8 x i32> %scaled, %larger
  %sum = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %both)
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 10, i1 false)
  %count = trunc i64 %n to i32
  %mean = udiv i32 %sum, %count
  ret i32 %mean
}`

// model is what kernel does.
func model(a, b []uint32) uint32 {
	var sum uint32
	for i := range a {
		a[i] *= b[i]
	}
	for i := range 8 {
		sum += a[i]*b[7-i] + uint32(max(int32(a[i]), int32(b[i])))
	}
	b[0], b[1], b[2] = a[0], a[1], b[2]&^0xffff|a[2]&0xffff
	return sum / uint32(len(a))
}

// compile takes kernel through the vectorizer, preparation, legalization, selection and the checked allocator.
func compile(t *testing.T) (*mir.Func, []*ir.Value) {
	var rep diag.Reporter
	m, err := text.Parse("kernel.ll", kernel, &rep)
	if err != nil {
		t.Fatal(err, rep.Flush(os.Stderr))
	}
	vectorize, err := midend.NewPassBuilder(midend.Options{Target: toy{}}).ParsePipeline("function(loop-simplify,lcssa,loop-vectorize,instcombine)")
	if err != nil {
		t.Fatal(err)
	}
	targets := prepare.Targets(func(*ir.Func) prepare.Target { return toy{} })
	back := &backEnd{}
	pipeline := pass.Sequence(vectorize, pass.ForEachFunction(
		prepare.RemoveUnreachable{}, prepare.LowerIntrinsics{Targets: targets}, prepare.DivideByConstants{Targets: targets},
		prepare.BypassSlowDivision{Targets: targets}, prepare.BalanceTrees{Targets: targets}, prepare.CodeGenPrepare{Targets: targets},
		legalize.New(func(*ir.Func) legalize.Target { return toy{} }), prepare.SplitGEPs{Targets: targets}, back))
	if err := pass.Run(pipeline, m, pass.Config{}); err != nil {
		t.Fatal(err)
	}
	if err := ir.Verify(m); err != nil {
		t.Fatal(err)
	}
	if err := back.f.Verify(); err != nil {
		t.Fatal(err)
	}
	return back.f, back.selector.meanings
}

type backEnd struct {
	selector selector
	f        *mir.Func
}

func (*backEnd) Name() string { return "toy-back-end" }

func (b *backEnd) Run(f *ir.Func, am *pass.FunctionAnalyses) pass.Preserved {
	b.f = &mir.Func{IR: f, Target: toyMachine}
	pass.Sequence[*mir.Func, *mir.Analyses](&b.selector, regalloc.New(regalloc.Options{Check: true})).Run(b.f, mir.NewAnalyses(b.f, am))
	return pass.PreserveAll()
}

func TestCodeSuitsTheMachine(t *testing.T) {
	f, meanings := compile(t)
	seen := map[string]bool{}
	for _, v := range meanings {
		if !(toy{}).Types().IsLegal(v.Type) && v.Op != ir.OpICmp {
			t.Errorf("%s has the illegal type %s", v.Op, v.Type)
		}
		if v.Op == ir.OpGEP && v.ElemType.Size() != 1 && !v.Arg(1).IsConst() {
			t.Errorf("an index is scaled by %d", v.ElemType.Size())
		}
		if v.IsInstr() && v.Block().Name == "vector.body" {
			seen["vectorized "+v.Op.String()+" "+v.Type.String()] = true
		}
		seen[v.Op.String()+" "+v.Type.String()] = true
	}
	for _, want := range []string{"vectorized mul <2 x i32>", "add <4 x i32>", "udiv i16"} {
		if !seen[want] {
			t.Errorf("there is no %s", want)
		}
	}
	if seen["mul <4 x i32>"] {
		t.Error("a register is multiplied that is too wide for that")
	}
	if !slices.ContainsFunc(f.Frame.Slots, func(s mir.Slot) bool { return s.Kind == mir.SpillSlot }) {
		t.Error("nothing was spilled")
	}
}

func TestCodeRuns(t *testing.T) {
	f, meanings := compile(t)
	for n := 8; n < 30; n++ {
		words := make([]uint32, 2*n)
		for i := range words {
			words[i] = uint32(i*i+n) * 0x9e3779b1 >> (n % 4 * 9)
		}
		memory, _ := binary.Append(nil, binary.LittleEndian, words)
		got := execute(f, meanings, memory, ir.ConstInt(ir.Ptr, 0), ir.ConstInt(ir.Ptr, int64(4*n)), ir.ConstInt(ir.I64, int64(n)))
		want := model(words[:n], words[n:])
		wantMemory, _ := binary.Append(nil, binary.LittleEndian, words)
		if got.Uint() != uint64(want) || !slices.Equal(memory, wantMemory) {
			t.Errorf("with %d words, the result is %d, not %d, or memory differs", n, got.Uint(), want)
		}
	}
}

// execute runs allocated code. Registers and slots hold constants of the IR, and an address is an index into memory.
func execute(f *mir.Func, meanings []*ir.Value, memory []byte, args ...*ir.Value) *ir.Value {
	cells := map[mir.Operand]*ir.Value{}
	cell := func(o mir.Operand) mir.Operand { return o.As(mir.Use) }
	for i, arg := range args {
		cells[mir.RegOp(mir.Reg(1+i))] = arg
	}
	for b := f.Blocks[0]; ; {
		next := 0
		for _, in := range b.Instrs {
			var inputs []*ir.Value
			for _, o := range in.Ops {
				if !o.IsDef() && o.Kind != mir.Immediate {
					inputs = append(inputs, cells[cell(o)])
				}
			}
			switch in.Op {
			case mir.Copy:
				cells[cell(in.Ops[0])] = inputs[0]
			case constant, compute:
				if result := evaluate(meanings[in.Ops[len(in.Ops)-1].Imm], inputs, memory); result != nil {
					cells[cell(in.Ops[0])] = result
				}
			case branch:
				next = 1 - int(inputs[0].Uint())
			case ret:
				return inputs[0]
			}
		}
		b = b.Succs[next]
	}
}

func evaluate(v *ir.Value, inputs []*ir.Value, memory []byte) *ir.Value {
	switch {
	case v.IsConst():
		return v
	case v.Op == ir.OpLoad:
		return ir.FoldLoad(v.Type, ir.ConstData(ir.I8, slices.Clone(memory)), inputs[0].Int())
	case v.Op == ir.OpStore:
		inputs[0].ReadBytes(memory[inputs[1].Int():][:inputs[0].Type.StoreSize()], 0)
		return nil
	case v.Op == ir.OpGEP:
		return ir.ConstInt(ir.Ptr, inputs[0].Int()+inputs[1].Int()*v.ElemType.Size())
	}
	return v.FoldWith(inputs...)
}

func TestNothingHereKnowsX86(t *testing.T) {
	imports, err := exec.Command("go", "list", "-test", "-deps", ".").Output()
	if err != nil || !strings.Contains(string(imports), "/regalloc") || strings.Contains(string(imports), "x86") {
		t.Errorf("%v; the test depends on:\n%s", err, imports)
	}
}
