; passes: partial-inliner
@busy = global i32 0, align 4

; Half of the calls of a recursion that forks are its leaves.
define i32 @count(ptr %t) {
entry:
  %1 = icmp ne ptr %t, null
  br i1 %1, label %if.end, label %return

if.end:
  call void @use(ptr %t)
  %4 = load ptr, ptr %t, align 8
  %5 = call i32 @count(ptr %4)
  %7 = getelementptr inbounds nuw i8, ptr %t, i64 8
  %8 = load ptr, ptr %7, align 8
  %9 = call i32 @count(ptr %8)
  %10 = xor i32 %5, %9
  br label %return

return:
  %11 = phi i32 [ 0, %entry ], [ %10, %if.end ]
  ret i32 %11
}

; Nothing says that this call often is.
define i32 @keep_first_call(ptr %t) {
entry:
  %1 = call i32 @count(ptr %t)
  ret i32 %1
}

define i32 @keep_list(ptr %t) {
entry:
  %1 = icmp ne ptr %t, null
  br i1 %1, label %if.end, label %return

if.end:
  call void @use(ptr %t)
  %4 = load ptr, ptr %t, align 8
  %5 = call i32 @keep_list(ptr %4)
  %6 = xor i32 %5, 1
  br label %return

return:
  %7 = phi i32 [ 0, %entry ], [ %6, %if.end ]
  ret i32 %7
}

define i32 @cached(ptr %p) {
entry:
  %1 = load i32, ptr %p, align 4
  %3 = icmp ne i32 %1, 0
  br i1 %3, label %return, label %if.end, !prof !{!"branch_weights", i32 2000, i32 1}

if.end:
  call void @use(ptr %p)
  br label %return

return:
  %6 = phi i32 [ %1, %entry ], [ 0, %if.end ]
  ret i32 %6
}

define i32 @expected(ptr %p) {
entry:
  %1 = call i32 @cached(ptr %p)
  %2 = add nsw i32 %1, 1
  ret i32 %2
}

; A volatile load must not be repeated.
define void @polls() {
entry:
  %0 = load volatile i32, ptr @busy, align 4
  %1 = icmp ne i32 %0, 0
  br i1 %1, label %return, label %if.end, !prof !{!"branch_weights", i32 2000, i32 1}

if.end:
  call void @use(ptr null)
  br label %return

return:
  ret void
}

define void @keep_polling() {
entry:
  call void @polls()
  ret void
}

define weak void @replaceable(i32 %x) {
entry:
  %1 = icmp ne i32 %x, 0
  br i1 %1, label %return, label %if.end, !prof !{!"branch_weights", i32 2000, i32 1}

if.end:
  call void @use(ptr null)
  br label %return

return:
  ret void
}

define void @keep_calling_weak(i32 %x) {
entry:
  call void @replaceable(i32 %x)
  ret void
}

declare void @use(ptr)
