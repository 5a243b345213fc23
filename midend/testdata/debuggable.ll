; passes: mem2reg<keep-stores>,fold-branches

declare void @use(i32)

; The loads go, and the stores stay where a debugger can see them.
define i32 @stores_stay(i32 %x) {
entry:
  %slot = alloca i32, align 4
  store i32 %x, ptr %slot, align 4
  %first = load i32, ptr %slot, align 4
  %next = add i32 %first, 1
  store i32 %next, ptr %slot, align 4
  %second = load i32, ptr %slot, align 4
  ret i32 %second
}

define void @one_branch_decides_the_next(i1 %c) {
entry:
  br i1 false, label %never, label %join
never:
  br label %join
join:
  %both = phi i1 [ %c, %never ], [ false, %entry ]
  br i1 %both, label %wrong, label %done
wrong:
  call void @use(i32 1)
  br label %done
done:
  ret void
}
