; passes: reg2mem

define i32 @swap(i32 %0) {
  %2 = icmp eq i32 %0, 0
  br i1 %2, label %8, label %3

3:
  %a = phi i32 [ 1, %1 ], [ %b, %3 ]
  %b = phi i32 [ 2, %1 ], [ %a, %3 ]
  %4 = phi i32 [ %0, %1 ], [ %5, %3 ]
  %5 = add i32 %4, -1
  %6 = icmp ne i32 %5, 0
  br i1 %6, label %3, label %7

7:
  ret i32 %a

8:
  ret i32 0
}

define i32 @keep_straight(i32 %x) {
entry:
  %y = add i32 %x, 1
  ret i32 %y
}
