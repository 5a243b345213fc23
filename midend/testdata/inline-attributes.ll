; passes: inline

declare void @use(ptr)
declare i64 @strlen(ptr)

define void @guarded() sspstrong {
entry:
  %t = alloca [8 x i8], align 1
  call void @use(ptr %t)
  ret void
}

define void @unguarded() {
entry:
  %t = alloca [8 x i8], align 1
  call void @use(ptr %t)
  ret void
}

define void @frameless() sspstrong {
entry:
  call void @use(ptr null)
  ret void
}

define void @forced() alwaysinline sspstrong "probe-stack"="inline-asm" {
entry:
  %t = alloca [8 x i8], align 1
  call void @use(ptr %t)
  ret void
}

define void @keep_without_protector() {
entry:
  call void @guarded()
  ret void
}

define void @keep_with_protector() sspstrong {
entry:
  call void @unguarded()
  ret void
}

define void @gains_stronger_protector() ssp {
entry:
  call void @guarded()
  ret void
}

define void @gains_no_protector() {
entry:
  call void @frameless()
  ret void
}

define void @gains_only_probes() {
entry:
  call void @forced()
  ret void
}

define void @wide() "target-features"="+avx,+avx2,+sse2" {
entry:
  call void @use(ptr null)
  ret void
}

define void @forced_wide() alwaysinline "target-features"="+avx,+avx2,+sse2" {
entry:
  call void @use(ptr null)
  ret void
}

define void @keep_fewer_features() "target-features"="+avx,+sse2" {
entry:
  call void @wide()
  ret void
}

define void @keep_even_if_forced() "target-features"="+sse2" {
entry:
  call void @forced_wide()
  ret void
}

define void @has_more_features() "target-features"="+avx,+avx2,+bmi,+sse2" {
entry:
  call void @wide()
  ret void
}

define void @freestanding() "no-builtin-strlen" {
entry:
  %n = call i64 @strlen(ptr null)
  ret void
}

define void @forced_freestanding() alwaysinline "no-builtins" {
entry:
  %n = call i64 @strlen(ptr null)
  ret void
}

define void @keep_hosted() {
entry:
  call void @freestanding()
  ret void
}

define void @refuses_as_much() "no-builtins" {
entry:
  call void @freestanding()
  ret void
}

define void @marks_the_call() {
entry:
  call void @forced_freestanding()
  ret void
}

define void @strict() strictfp {
entry:
  call void @use(ptr null) strictfp
  ret void
}

define void @keep_not_strict() {
entry:
  call void @strict()
  ret void
}

define i1 @ordinary(double %x) {
entry:
  %third = fdiv double %x, 3.000000e+00
  %small = fcmp olt double %third, 1.000000e+00
  call void @use(ptr null)
  ret i1 %small
}

define i1 @constrains_it(double %x) strictfp {
entry:
  %small = call i1 @ordinary(double %x) strictfp
  ret i1 %small
}
