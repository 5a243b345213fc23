; passes: require<globals-aa>,gvn
@hidden = internal global i32 0

; Two pointers change places in each iteration, and neither ever was @hidden.
define i32 @swapped(ptr %a, ptr %b, i1 %c) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %q, %loop ]
  %q = phi ptr [ %b, %entry ], [ %p, %loop ]
  store i32 1, ptr @hidden
  store i32 2, ptr %p
  %x = load i32, ptr @hidden
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %x
}

@named = internal global i32 0

define i32 @keep_among_them(ptr %a, i1 %c) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %q, %loop ]
  %q = phi ptr [ @named, %entry ], [ %p, %loop ]
  store i32 1, ptr @named
  store i32 2, ptr %p
  %x = load i32, ptr @named
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %x
}
