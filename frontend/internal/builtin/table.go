package builtin

import (
	"strings"
	"sync"

	"gocc/frontend/internal/ast"
)

// State says what becomes of a call.
type State uint8

// The states. Any name that starts with __builtin_ and is in no table is refused too.
const (
	Honoured State = iota
	Inert          // a hint that is dropped, which no program can tell; its arguments are still evaluated
	Refused
)

// A Row describes a family of built-ins. A list in braces stands for each of its members in turn.
// A list in the signature keeps step with the one in the names, and a T after it repeats its member.
type Row struct {
	Names string // after the prefix of its area
	// Signature has a word for the result and each parameter, as the checker's table of library functions does.
	// An argument of type "any" is left as it was written.
	Signature string
	State     State

	op     ast.BuiltinOp
	expand expansion
}

type expansion = func(*Expander, invocation) ast.Expr

func honoured(names, signature string, op ast.BuiltinOp, expand expansion) Row {
	return Row{names, signature, Honoured, op, expand}
}

func inert(names, signature string, expand expansion) Row {
	return Row{names, signature, Inert, 0, expand}
}

func refused(names string) Row { return Row{Names: names, State: Refused} }

// parsed is the row of a built-in that takes a type, and that the parser therefore reads itself.
func parsed(names string) Row {
	return honoured(names, "any(...)", 0, func(c *Expander, call invocation) ast.Expr {
		c.rep.Errorf(call.Pos, "builtin function '%s' cannot be redeclared", call.name)
		return c.bad(call.Pos)
	})
}

// An Area is a part of the table, under its heading in the manual.
type Area struct {
	Title  string
	Prefix string // of the names in it
	Rows   []Row
}

// Table returns all the built-ins, but for those that stand for library functions.
func Table() []Area {
	const prefix, full = "__builtin_", ast.SequentiallyConsistent
	const reals = "{double,float,ldouble,half,quad}"
	plain := (*Expander).plain
	return []Area{
		{"Bits", prefix, []Row{
			honoured("clz{,l,ll,s}", "int({uint,ulong,ullong,ushort})", ast.CountLeadingZeros, (*Expander).countBits),
			honoured("ctz{,l,ll,s}", "int({uint,ulong,ullong,ushort})", ast.CountTrailingZeros, (*Expander).countBits),
			honoured("popcount{,l,ll}", "int({uint,ulong,ullong})", ast.PopCount, (*Expander).countBits),
			honoured("clzg", "int(any ...)", ast.CountLeadingZeros, (*Expander).countAnyBits),
			honoured("ctzg", "int(any ...)", ast.CountTrailingZeros, (*Expander).countAnyBits),
			honoured("popcountg", "int(any)", ast.PopCount, (*Expander).countAnyBits),
			honoured("parity{,l,ll}", "int({uint,ulong,ullong})", ast.PopCount, (*Expander).parity),
			honoured("ffs{,l,ll}", "int({int,long,llong})", ast.CountTrailingZeros, (*Expander).findFirstSet),
			honoured("clrsb{,l,ll}", "int({int,long,llong})", ast.CountLeadingZeros, (*Expander).redundantSignBits),
			honoured("bswap{16,32,64}", "{ushort,uint,ulong}(T)", ast.ByteSwap, plain),
			honoured("bswapg", "any(any)", ast.ByteSwap, (*Expander).swapAnyBytes),
			honoured("bitreverse{8,16,32,64}", "{uchar,ushort,uint,ulong}(T)", ast.BitReverse, plain),
			honoured("rotateleft{8,16,32,64}", "{uchar,ushort,uint,ulong}(T T)", ast.RotateLeft, plain),
			honoured("rotateright{8,16,32,64}", "{uchar,ushort,uint,ulong}(T T)", ast.RotateRight, plain),
			honoured("{align_up,align_down,is_aligned}", "any(any any)", 0, (*Expander).align),
		}},
		{"Overflow", prefix, []Row{
			honoured("add_overflow", "bool(any any any)", ast.AddOverflow, (*Expander).overflow),
			honoured("sub_overflow", "bool(any any any)", ast.SubOverflow, (*Expander).overflow),
			honoured("mul_overflow", "bool(any any any)", ast.MulOverflow, (*Expander).overflow),
			honoured("sadd{,l,ll}_overflow", "bool({int,long,llong} T T*)", ast.AddOverflow, plain),
			honoured("ssub{,l,ll}_overflow", "bool({int,long,llong} T T*)", ast.SubOverflow, plain),
			honoured("smul{,l,ll}_overflow", "bool({int,long,llong} T T*)", ast.MulOverflow, plain),
			honoured("uadd{,l,ll}_overflow", "bool({uint,ulong,ullong} T T*)", ast.AddOverflow, plain),
			honoured("usub{,l,ll}_overflow", "bool({uint,ulong,ullong} T T*)", ast.SubOverflow, plain),
			honoured("umul{,l,ll}_overflow", "bool({uint,ulong,ullong} T T*)", ast.MulOverflow, plain),
			honoured("addc{b,s,,l,ll}", "{uchar,ushort,uint,ulong,ullong}(T T T T*)", ast.AddOverflow, (*Expander).withCarry),
			honoured("subc{b,s,,l,ll}", "{uchar,ushort,uint,ulong,ullong}(T T T T*)", ast.SubOverflow, (*Expander).withCarry),
		}},
		{"Floating point", prefix, []Row{
			honoured("inf{,f,l,f16,f128}", reals+"()", 0, (*Expander).infinite),
			honoured("huge_val{,f,l,f16,f128}", reals+"()", 0, (*Expander).infinite),
			honoured("nan{,f,l,f16,f128}", reals+"(cstr)", 0, (*Expander).notANumber),
			honoured("nans{,f,l,f16,f128}", reals+"(cstr)", 0, (*Expander).notANumber),
			honoured("isnan{,f,l}", "int({any,float,ldouble})", 0, classifier((*Expander).isNaN)),
			honoured("isinf{,f,l}", "int({any,float,ldouble})", 0, classifier((*Expander).isInfinite)),
			honoured("{isfinite,finite,finitef,finitel}", "int({any,any,float,ldouble})", 0, classifier((*Expander).isFinite)),
			honoured("signbit{,f,l}", "int({any,float,ldouble})", 0, classifier((*Expander).signBit)),
			honoured("isnormal", "int(any)", 0, classifier((*Expander).isNormal)),
			honoured("issubnormal", "int(any)", 0, classifier((*Expander).isSubnormal)),
			honoured("iszero", "int(any)", 0, classifier((*Expander).isZero)),
			honoured("issignaling", "int(any)", 0, classifier((*Expander).isSignaling)),
			honoured("isinf_sign", "int(any)", 0, classifier((*Expander).infinitySign)),
			honoured("fpclassify", "int(int int int int int any)", 0, (*Expander).floatClass),
			honoured("isfpclass", "int(any int)", 0, (*Expander).isOfClass),
			honoured("is{less,lessequal,greater,greaterequal,lessgreater,unordered}", "int(any any)", 0, (*Expander).compareQuietly),
			honoured("fabsf{16,128}", "{half,quad}(T)", ast.Abs, plain),
			honoured("copysignf{16,128}", "{half,quad}(T T)", ast.CopySign, plain),
			honoured("powi{,f,l}", "{double,float,ldouble}(T int)", 0, (*Expander).powerOfInteger),
			honoured("complex", "any(any any)", 0, (*Expander).makeComplex),
		}},
		{"Compile time", prefix, []Row{
			honoured("constant_p", "int(any)", ast.ConstantTest, (*Expander).constantP),
			honoured("choose_expr", "any(any any any)", 0, (*Expander).chooseExpr),
			honoured("classify_type", "int(any)", 0, (*Expander).classifyType),
			parsed("{types_compatible_p,offsetof,bit_cast}"),
			honoured("{,dynamic_}object_size", "size(cvptr int)", ast.ObjectSize, (*Expander).objectSize),
			honoured("counted_by_ref", "any(any)", 0, (*Expander).counterAddress),
			honoured("addressof", "any(any)", 0, (*Expander).addressOf),
			honoured("{LINE,COLUMN,FILE,FILE_NAME,FUNCTION}", "{uint,uint,cstr,cstr,cstr}()", 0, (*Expander).sourceLocation),
		}},
		{"Control", prefix, []Row{
			honoured("{va,c23_va,stdarg}_start", "void(valist ...)", ast.VaStart, (*Expander).vaStart),
			parsed("va_arg"),
			honoured("va_copy", "void(valist valist)", ast.VaCopy, plain),
			honoured("va_end", "void(valist)", ast.VaEnd, plain),
			honoured("ms_va_start", "void(any ...)", ast.VaStart, (*Expander).msVaStart),
			honoured("ms_va_copy", "void(any str)", 0, (*Expander).msVaCopy),
			honoured("ms_va_end", "void(str)", 0, (*Expander).firstArgument),
			honoured("expect", "long(long long)", ast.Expect, plain),
			honoured("assume", "void(bool)", ast.Assume, (*Expander).assume),
			honoured("unreachable", "void()", ast.Unreachable, plain),
			honoured("{,verbose_}trap", "void({,cstr cstr})", 0, (*Expander).trap),
			honoured("debugtrap", "void()", ast.DebugTrap, plain),
			honoured("setjmp", "int(ptr)", ast.SetJump, (*Expander).setJump),
			honoured("longjmp", "void(ptr int)", ast.LongJump, plain),
			inert("expect_with_probability", "long(long long double)", (*Expander).firstArgument),
			inert("unpredictable", "long(long)", (*Expander).firstArgument),
		}},
		{"Memory", prefix, []Row{
			honoured("alloca_with_align", "ptr(size size)", ast.Alloca, (*Expander).allocaWithAlign),
			honoured("alloca_uninitialized", "ptr(size)", ast.RawAlloca, plain),
			honoured("alloca_with_align_uninitialized", "ptr(size size)", ast.RawAlloca, (*Expander).allocaWithAlign),
			honoured("frame_address", "ptr(uint)", ast.FrameAddress, (*Expander).frameQuery),
			honoured("return_address", "ptr(uint)", ast.ReturnAddress, (*Expander).frameQuery),
			honoured("memcpy_inline", "void(ptr cptr size)", ast.MemCopyInline, (*Expander).inlineMemory),
			honoured("memset_inline", "void(ptr int size)", ast.MemSetInline, (*Expander).inlineMemory),
			honoured("prefetch", "void(cvptr ...)", ast.Prefetch, (*Expander).prefetch),
			inert("nontemporal_load", "any(any)", (*Expander).loadThrough),
			inert("nontemporal_store", "void(any any)", (*Expander).storeThrough),
			inert("assume_aligned", "ptr(cptr size ...)", (*Expander).firstArgument),
			inert("assume_{dereferenceable,separate_storage}", "void(cvptr {size,cvptr})", (*Expander).ignore),
		}},
		{"Vectors", prefix, []Row{
			honoured("shufflevector", "any(any any any ...)", ast.Shuffle, (*Expander).shuffleVector),
			honoured("shuffle", "any(any any ...)", ast.Permute, (*Expander).permute),
			parsed("convertvector"),
			honoured("elementwise_{abs,popcount,bitreverse,sqrt,floor,ceil,trunc,rint,nearbyint,round}", "any(any)", 0, (*Expander).elementwise),
			honoured("elementwise_{min,max,add_sat,sub_sat,copysign}", "any(any any)", 0, (*Expander).elementwise),
			honoured("elementwise_{fma,fshl,fshr}", "any(any any any)", 0, (*Expander).elementwise),
			honoured("reduce_{add,mul,and,or,xor,min,max}", "any(any)", 0, (*Expander).reduce),
		}},
		{"The machine", prefix, machineRows},
		{"Atomics", "", []Row{
			atomic("__c11_atomic_init", atomicForm{op: ast.AtomicStore, shape: "pv"}),
			atomic("{__c11_atomic_load,__atomic_load_n}", atomicForm{op: ast.AtomicLoad, shape: "po"}),
			atomic("{__c11_atomic_store,__atomic_store_n}", atomicForm{op: ast.AtomicStore, shape: "pvo"}),
			atomic("{__c11_atomic_exchange,__atomic_exchange_n}", atomicForm{op: ast.AtomicExchange, shape: "pvo"}),
			atomic("__c11_atomic_compare_exchange_strong", atomicForm{op: ast.AtomicCompareExchange, shape: "pevof"}),
			atomic("__c11_atomic_compare_exchange_weak", atomicForm{op: ast.AtomicCompareExchange, shape: "pevof", weak: true}),
			atomic("__{c11_,}atomic_thread_fence", atomicForm{op: ast.AtomicThreadFence, shape: "o"}),
			atomic("__{c11_,}atomic_signal_fence", atomicForm{op: ast.AtomicSignalFence, shape: "o"}),
			atomic("__atomic_load", atomicForm{op: ast.AtomicLoad, shape: "pro"}),
			atomic("__atomic_store", atomicForm{op: ast.AtomicStore, shape: "pVo"}),
			atomic("__atomic_exchange", atomicForm{op: ast.AtomicExchange, shape: "pVro"}),
			atomic("__atomic_compare_exchange_n", atomicForm{op: ast.AtomicCompareExchange, shape: "pevwof"}),
			atomic("__atomic_compare_exchange", atomicForm{op: ast.AtomicCompareExchange, shape: "peVwof"}),
			atomic("__atomic_test_and_set", atomicForm{op: ast.AtomicExchange, shape: "po", flag: true}),
			atomic("__atomic_clear", atomicForm{op: ast.AtomicStore, shape: "po", flag: true}),
			combining("__c11_atomic_fetch_{add,sub,and,or,xor,nand,min,max}", atomicForm{shape: "pvo"}),
			combining("__atomic_fetch_{add,sub,and,or,xor,nand,min,max}", atomicForm{shape: "pvo"}),
			combining("__atomic_{add,sub,and,or,xor,nand,min,max}_fetch", atomicForm{shape: "pvo", yieldNew: true}),
			honoured("__{c11_atomic_is,atomic_is,atomic_always}_lock_free", "bool(size {,cvptr,cvptr})", 0, (*Expander).isLockFree),
			combining("__sync_fetch_and_{add,sub,and,or,xor,nand}", atomicForm{shape: "pv", order: full}),
			combining("__sync_{add,sub,and,or,xor,nand}_and_fetch", atomicForm{shape: "pv", order: full, yieldNew: true}),
			atomic("__sync_{bool,val}_compare_and_swap", atomicForm{op: ast.AtomicCompareExchange, shape: "pEv", order: full}),
			atomic("__sync_{lock_test_and_set,swap}", atomicForm{op: ast.AtomicExchange, shape: "pv", order: full}),
			atomic("__sync_lock_release", atomicForm{op: ast.AtomicStore, shape: "p", order: ast.Release}),
			atomic("__sync_synchronize", atomicForm{op: ast.AtomicThreadFence, order: full}),
			// Without a row, a call of one of these would declare it implicitly, and fail only to link.
			refused("__atomic_fetch_{uinc,udec}"),
			refused("__sync_fetch_and_{min,max,umin,umax}"),
			refused("__scoped_atomic_{load,load_n,store,store_n,exchange,exchange_n,compare_exchange,compare_exchange_n,thread_fence}"),
			refused("__scoped_atomic_fetch_{add,sub,and,or,xor,nand,min,max,uinc,udec}"),
			refused("__scoped_atomic_{add,sub,and,or,xor,nand,min,max}_fetch"),
		}},
		{"Others", "", []Row{refused("__arithmetic_fence"), refused("__xray_{custom,typed}event")}},
	}
}

// A Function is one member of a [Row], with the signature of that member.
type Function struct {
	Name string
	Row
}

// Functions returns the members of the area's rows.
func (a Area) Functions() (all []Function) {
	for _, row := range a.Rows {
		all = append(all, row.functions(a.Prefix)...)
	}
	return all
}

func (r Row) functions(prefix string) []Function {
	members := make([]Function, strings.Count(r.Names, ",")+1)
	for i := range members {
		members[i] = Function{prefix + choose(r.Names, i), r}
		members[i].Signature = choose(r.Signature, i)
	}
	return members
}

// choose replaces the list in text by its member i, and so each T after the list.
func choose(text string, i int) string {
	before, rest, hasList := strings.Cut(text, "{")
	if !hasList {
		return text
	}
	list, after, _ := strings.Cut(rest, "}")
	member := strings.Split(list, ",")[i]
	return before + member + strings.ReplaceAll(after, "T", member)
}

var (
	table  = sync.OnceValue(Table)
	byName sync.Map // what find has answered
)

// find spells out only the rows that start as name does, since a unit uses few built-ins.
func find(name string) (found *Function) {
	for _, area := range table() {
		rest, ok := strings.CutPrefix(name, area.Prefix)
		if !ok {
			continue
		}
		for _, row := range area.Rows {
			if stem, _, _ := strings.Cut(row.Names, "{"); !strings.HasPrefix(rest, stem) {
				continue
			}
			for _, member := range row.functions(area.Prefix) {
				if member.Name == name {
					found = &member
				}
			}
		}
	}
	return found
}

// Lookup returns the built-in with the given name, or nil. A __sync_ name may end in the size of its operand.
func Lookup(name string) *Function {
	if strings.HasPrefix(name, "__sync_") {
		for _, size := range []string{"_1", "_2", "_4", "_8", "_16"} {
			name = strings.TrimSuffix(name, size)
		}
	}
	found, ok := byName.Load(name)
	if !ok {
		// The name is a part of the source, which the map should not keep alive.
		found, _ = byName.LoadOrStore(strings.Clone(name), find(name))
	}
	return found.(*Function)
}
