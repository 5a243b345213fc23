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
