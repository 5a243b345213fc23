; passes: inline,instcombine,jump-threading

define i1 @keep_test(ptr nonnull %p, i64 %i) null_pointer_is_valid {
  %q = getelementptr inbounds i8, ptr %p, i64 %i
  %r = icmp eq ptr %q, null
  ret i1 %r
}

define i1 @keep_call(ptr %p, i64 %i) {
  %r = call i1 @keep_test(ptr %p, i64 %i)
  ret i1 %r
}

define i1 @forced(ptr %p, i64 %i) {
  %r = call i1 @keep_test(ptr %p, i64 %i) alwaysinline
  ret i1 %r
}

define i1 @usual(ptr nonnull %p, i64 %i) {
  %q = getelementptr inbounds i8, ptr %p, i64 %i
  %r = icmp eq ptr %q, null
  ret i1 %r
}
