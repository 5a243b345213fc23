declare i32 @next(i32)
define i32 @both(i32 %x, i32 %y) {
entry:
  %a = icmp sgt i32 %x, 0
  %b = icmp sgt i32 %y, 0
  %c = and i1 %a, %b
  br i1 %c, label %yes, label %end
yes:
  %n = tail call i32 @next(i32 %x)
  br label %end
end:
  %r = phi i32 [ 0, %entry ], [ %n, %yes ]
  ret i32 %r
}
define i1 @keep_shared(i32 %x, i32 %y) {
entry:
  %a = icmp sgt i32 %x, 0
  %b = icmp sgt i32 %y, 0
  %c = and i1 %a, %b
  br i1 %c, label %yes, label %no
yes:
  ret i1 %c
no:
  ret i1 %a
}
define i32 @offset_phi(ptr %p, ptr %q, i1 %c) {
entry:
  %p4 = getelementptr i8, ptr %p, i64 4
  br i1 %c, label %other, label %end
other:
  %q4 = getelementptr i8, ptr %q, i64 4
  br label %end
end:
  %base = phi ptr [ %p, %entry ], [ %q, %other ]
  %field = phi ptr [ %p4, %entry ], [ %q4, %other ]
  store i32 0, ptr %base
  %x = load i32, ptr %field
  ret i32 %x
}
