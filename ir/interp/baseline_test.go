package interp

import (
	"errors"
	"strings"
	"testing"

	"gocc/ir"
)

const surroundings = `
@g = global i32 0
@row = constant [2 x i32] [i32 1, i32 2]
declare void @use(ptr)
declare void @peek(ptr readonly captures(none))
declare void @unknown()
declare i32 @puts(ptr)
declare i32 @putchar(i32)
declare i32 @hash(ptr byval(i32)) willreturn memory(none)
define weak i32 @hook() {
  ret i32 7
}
define void @shared() {
  ret void
}
@x = constant [3 x i8] c"x\0A\00"
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
`

// rewrite records f, whose text is source with the first of each {{before|after}}, and
// compares it once it has the attributes and the body that the second ones give.
func rewrite(t *testing.T, source string) (Comparison, error) {
	t.Helper()
	version := func(name string, side int) string {
		parts := strings.Split(strings.ReplaceAll(source, "}}", "{{"), "{{")
		for i := 1; i < len(parts); i += 2 {
			parts[i] = strings.Split(parts[i], "|")[side]
		}
		head, body, _ := strings.Cut(strings.Join(parts, ""), ": ")
		return "define " + strings.Replace(head, "@f", name, 1) + " {\n" + strings.ReplaceAll(body, "; ", "\n") + "\n}\n"
	}
	m := parse(t, surroundings+version("@f", 0)+version("@after", 1))
	f, after := m.Lookup("f").Func, m.Lookup("after").Func
	b := NewBaseline(f, nil)
	if err := b.Record(); err != nil {
		t.Fatal(err)
	}
	f.DeleteBody()
	f.Attrs = after.Attrs
	cloner, entry := ir.NewFuncCloner(after), f.NewBlock("")
	for i, param := range after.Params {
		cloner.Map(param, f.Params[i])
	}
	_, blocks := after.CFG()
	cloner.Clone(blocks, entry)
	builder := ir.AtEnd(entry)
	builder.Br(cloner.Block(after.Entry()))
	return b.Compare(OwnBody)
}

func TestWrongRewritesAreCaught(t *testing.T) {
	const slot = "%s = alloca i32; "
	for _, test := range []struct{ source, want string }{
		{"i1 @f(i32 %x): %r = icmp {{slt|sle}} i32 %x, 123456; ret i1 %r", "argument 1 is 123456"},
		{"i32 @f(i32 %x): %r = add {{|nsw}} i32 %x, %x; ret i32 %r", "is now poison"},
		{"i32 @f(ptr %p, ptr %q): store i32 1, ptr %p; store i32 2, ptr %q; %r = load i32, ptr %p; ret i32 {{%r|1}}", "was 2, and is now 1"},
		{"i32 @f(): %a = load i32, ptr @g; call void @unknown(); %b = load i32, ptr @g; ret i32 {{%b|%a}}", "that unknown writes"},
		{"void @f(): {{store i32 1, ptr @g; |}}call void @unknown(); store i32 2, ptr @g; ret void", "at its call of unknown"},
		{"void @f(ptr %p): %q = load ptr, ptr %p; {{store i8 1, ptr %q; |}}ret void", "the byte at object"},
		{"void @f(ptr %p): {{store volatile i8 1, ptr %p; |}}store volatile i8 1, ptr %p; ret void", "was a volatile store"},
		{"void @f(ptr %p): %a = load i8, ptr %p; %b = load {{i8|i16}}, ptr %p, align 1; ret void", "more of object"},
		{"void @f(i32 %x): {{call void @unknown(); |}}%r = udiv i32 1, %x; {{|call void @unknown(); }}ret void", "by zero"},
		{"i32 @f(): %r = call i32 @hook(); ret i32 {{%r|7}}", "a result of hook"},
		{"void @f(): {{|call void @shared(); }}ret void", "may be interposed"},
		{"i32 @f(i32 %x): " + slot + "store i32 {{%x|0}}, ptr %s; %r = call i32 @hash(ptr byval(i32) %s); ret i32 %r", "a result of hash"},
		{"void @f(): " + slot + "store i32 1, ptr %s; call void @use(ptr {{%s|@row}}); ret void", "is now @row"},
		{"void @f(): " + slot + "{{store i32 1, ptr %s; |}}call void @use(ptr %s); ret void", "points to an object in which"},
		{"void @f(ptr %p): store i32 0, ptr %p, !tbaa !4; {{store i32 0, ptr %p, !tbaa !5; |}}ret void", "effective type"},
		{"i32 @f(ptr %p): store i32 0, ptr %p, !tbaa !4; %r = load i32, ptr %p{{|, !tbaa !5}}; ret i32 %r", "load as float"},
		{"void @f(): " + slot + "{{call void @llvm.lifetime.start.p0(ptr %s); |}}store i32 1, ptr %s; " +
			"call void @llvm.lifetime.start.p0(ptr %s); ret void", "outside its lifetime"},
		{"i1 @f(ptr {{|captures(none)}} %p, ptr %q): %r = icmp eq ptr %p, %q; ret i1 %r", "is compared"},
		{"i64 @f(ptr {{|captures(none)}} %p): %r = ptrtoint ptr %p to i64; ret i64 %r", "the address of an argument"},
		{"ptr @f(ptr {{|captures(address)}} %p): ret ptr %p", "is returned"},
		{"void @f(ptr {{|captures(address)}} %p, ptr %q): store ptr %p, ptr %q; ret void", "left in memory"},
		{"void @f(ptr {{|captures(address)}} %p): call void @use(ptr %p); ret void", "may capture"},
		{"void @f(ptr {{|readonly}} %p): store i8 0, ptr %p; ret void", "readonly"},
		{"i8 @f(ptr {{|writeonly}} %p): %r = load i8, ptr %p; ret i8 %r", "is now poison"},
		{"void @f(ptr {{|noalias}} %p, ptr %q): store i8 0, ptr %p; store i8 1, ptr %q; ret void", "noalias"},
		{"{{|noalias}} ptr @f(ptr %p): ret ptr %p", "not fresh"},
		{"ptr @f(ptr {{|nonnull}} %p): ret ptr %p", "argument 1 is null"},
		{"ptr @f(ptr {{|align 16}} %p): ret ptr %p", "is now poison"},
		{"void @f(ptr {{|dereferenceable(8)}} %p): %r = load i8, ptr %p; ret void", "more of object"},
		{"{{|noundef}} i8 @f(i8 %x): %r = shl i8 1, %x; ret i8 %r", "noundef"},
		{"i8 @f(i8 {{|returned}} %x): ret i8 1", "marked returned"},
		{"void @f(ptr %p) {{|memory(argmem:readwrite)}}: store i32 0, ptr @g; ret void", "memory attribute"},
		{"i32 @f(ptr %p) {{|memory(none)}}: %r = call i32 @hash(ptr byval(i32) %p); ret i32 %r", "memory attribute"},
		{"void @f() {{|willreturn}}: call void @unknown(); ret void", "willreturn"},
		{"void @f() {{|noreturn}}: ret void", "noreturn"},
		{"void @f(ptr %p) {{|nofree}}: call void @free(ptr %p); ret void", "nofree"},
		{"void @f(i1 %c) {{|norecurse}}: br i1 %c, label %a, label %b; a:; call void @f(i1 false); br label %b; b:; ret void", "norecurse"},
		{"void @f(): " + slot + "{{|tail}} call void @use(ptr %s); ret void", "caller's stack"},
	} {
		if _, err := rewrite(t, test.source); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.source, err, test.want)
		}
	}
}

func TestRightRewritesPass(t *testing.T) {
	for _, source := range []string{
		"i32 @f(i32 %x): %r = add {{nsw|}} i32 %x, %x; ret i32 %r",
		"i32 @f(): %s = alloca i32; %a = load i32, ptr %s; %r = or i32 {{%a|0}}, 1; ret i32 %r",
		"i32 @f(): %r = freeze i32 {{poison|3}}; ret i32 %r",
		"double @f(double %x): %a = fmul double %x, 1.0; ret double {{%a|%x}}",
		"double @f(double %x): %a = {{fdiv fast double %x, 3.0|fmul fast double %x, 0.25}}; ret double %a",
		"i32 @f(ptr noalias %p, ptr %q): store i32 1, ptr %p; store i32 2, ptr %q; %r = load i32, ptr %p; ret i32 {{%r|1}}",
		"i32 @f(ptr %p, ptr %q): store i32 1, ptr %p, !tbaa !4; store i32 2, ptr %q, !tbaa !5; %r = load i32, ptr %p, !tbaa !4; ret i32 {{%r|1}}",
		"ptr @f(): {{%a = call ptr @malloc(i64 4); call void @free(ptr %a); |}}%r = call ptr @malloc(i64 4); ret ptr %r",
		"void @f(): %s = alloca i32; store i32 1, ptr %s; call void @peek(ptr {{%s|@row}}); ret void",
		"void @f(): %s = alloca i32, align {{4|16}}; store i32 1, ptr %s; call void @use(ptr %s); ret void",
		"void @f(): {{call i32 (ptr, ...) @printf(ptr @x)|call i32 @putchar(i32 120); call i32 @putchar(i32 10)}}; ret void",
		"void @f(ptr %p, ptr %q): %a = load {{ptr|i64}}, ptr %p; store {{ptr|i64}} %a, ptr %q; ret void",
		"i1 @f(ptr {{|captures(address)}} %p, ptr %q): %r = icmp eq ptr %p, %q; ret i1 %r",
	} {
		if result, err := rewrite(t, source); err != nil || result.Runs == 0 {
			t.Errorf("%s: %d runs, %v", source, result.Runs, err)
		}
	}
}

func TestClaimsAreHeldToValues(t *testing.T) {
	f := parse(t, "define i8 @f(i8 %x) {\n%r = and i8 %x, 3\nret i8 %r\n}").Lookup("f").Func
	tooLarge := errors.New("too large")
	for limit, want := range map[uint64]error{2: tooLarge, 3: nil} {
		err := NewBaseline(f, func(_ *ir.Value, bits uint64) error {
			if bits > limit {
				return tooLarge
			}
			return nil
		}).Record()
		if !errors.Is(err, want) {
			t.Errorf("with a limit of %d: got %v, want %v", limit, err, want)
		}
	}
}
