; passes: function-attrs,early-cse,sccp,gvn,adce,licm,loop-deletion,loop-vectorize,slp-vectorizer,sink,simplifycfg

declare double @llvm.experimental.constrained.fdiv.f64(double, double, metadata, metadata)
declare i32 @fesetround(i32)

define double @ordinary_is_merged(double %x) {
entry:
  %a = fdiv double %x, 3.000000e+00
  %b = fdiv double %x, 3.000000e+00
  %c = fsub double %a, %b
  ret double %c
}

define double @keep_in_order(double %x, i1 %c) strictfp {
entry:
  %unused = call double @llvm.experimental.constrained.fdiv.f64(double 1.000000e+00, double 0.000000e+00, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %a = call double @llvm.experimental.constrained.fdiv.f64(double %x, double 3.000000e+00, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %status = call i32 @fesetround(i32 2048) strictfp
  %b = call double @llvm.experimental.constrained.fdiv.f64(double %x, double 3.000000e+00, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  br i1 %c, label %then, label %join

then:
  %d = call double @llvm.experimental.constrained.fdiv.f64(double %a, double %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  br label %join

join:
  %r = phi double [ %d, %then ], [ %x, %entry ]
  ret double %r
}

define void @keep_in_loop(double %x) nounwind strictfp {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = call double @llvm.experimental.constrained.fdiv.f64(double %x, double 3.000000e+00, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, 64
  br i1 %done, label %exit, label %loop

exit:
  ret void
}

define weak double @keep_calls_in_order(double %x) strictfp {
entry:
  %a = call double @rint(double %x) strictfp
  %status = call i32 @fesetround(i32 2048) strictfp
  %b = call double @rint(double %x) strictfp
  %unused = call double @rint(double %b) strictfp
  %d = call double @llvm.experimental.constrained.fdiv.f64(double %a, double %b, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %d
}

declare double @rint(double) willreturn memory(none)
