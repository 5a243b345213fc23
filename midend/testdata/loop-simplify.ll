; passes: loop-simplify

define void @two_latches() {
entry:
  br label %loop

loop:
  %0 = call i32 @g(i32 1)
  %1 = icmp ne i32 %0, 0
  br i1 %1, label %loop, label %if.end

if.end:
  %2 = call i32 @g(i32 2)
  %3 = icmp ne i32 %2, 0
  br i1 %3, label %loop, label %if.end.1

if.end.1:
  %4 = call i32 @g(i32 3)
  %5 = icmp ne i32 %4, 0
  br i1 %5, label %if.then.2, label %loop

if.then.2:
  ret void
}

declare i32 @g(i32)
