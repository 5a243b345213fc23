; passes: simplifycfg,jump-threading,simplifycfg,instcombine

declare i32 @next()
declare { ptr, i64 } @pair()

; clang notes where to go after a scope's cleanups, and switches on that.
define i32 @leaves_a_scope() {
entry:
  br label %loop
loop:
  %old = phi i32 [ undef, %entry ], [ %result, %again ]
  %n = call i32 @next()
  %found = icmp ne i32 %n, 0
  br i1 %found, label %returns, label %continues
returns:
  br label %cleanup
continues:
  br label %cleanup
cleanup:
  %where = phi i32 [ 1, %returns ], [ 0, %continues ]
  %result = phi i32 [ %n, %returns ], [ %old, %continues ]
  switch i32 %where, label %never [ i32 0, label %again
                                    i32 1, label %done ]
again:
  br label %loop
done:
  ret i32 %result
never:
  unreachable
}

define i32 @two_variants(i64 %tag) {
entry:
  switch i64 %tag, label %never [ i64 0, label %none
                                  i64 1, label %done ], !prof !{!"branch_weights", i32 0, i32 1, i32 9}
none:
  %n = call i32 @next()
  br label %done
done:
  %result = phi i32 [ %n, %none ], [ 7, %entry ]
  ret i32 %result
never:
  unreachable
}

define { ptr, i64 } @passes_a_pair_on() {
  %p = call { ptr, i64 } @pair()
  %a = extractvalue { ptr, i64 } %p, 0
  %b = extractvalue { ptr, i64 } %p, 1
  %half = insertvalue { ptr, i64 } poison, ptr %a, 0
  %whole = insertvalue { ptr, i64 } %half, i64 %b, 1
  ret { ptr, i64 } %whole
}

define { i64, i64 } @keep_swapped({ i64, i64 } %p) {
  %a = extractvalue { i64, i64 } %p, 0
  %b = extractvalue { i64, i64 } %p, 1
  %half = insertvalue { i64, i64 } poison, i64 %b, 0
  %whole = insertvalue { i64, i64 } %half, i64 %a, 1
  ret { i64, i64 } %whole
}

define { i64, i64 } @keep_mixed({ i64, i64 } %p, { i64, i64 } %q) {
  %a = extractvalue { i64, i64 } %p, 0
  %b = extractvalue { i64, i64 } %q, 1
  %half = insertvalue { i64, i64 } poison, i64 %a, 0
  %whole = insertvalue { i64, i64 } %half, i64 %b, 1
  ret { i64, i64 } %whole
}
