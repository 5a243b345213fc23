; passes: jump-threading

define void @flag(i32 %c) {
entry:
  %0 = icmp ne i32 %c, 0
  br i1 %0, label %if.then, label %if.end

if.then:
  call void @g(i32 1)
  br label %if.end

if.end:
  %1 = phi i1 [ false, %entry ], [ true, %if.then ]
  call void @g(i32 2)
  br i1 %1, label %if.then.1, label %if.end.1

if.then.1:
  call void @g(i32 3)
  br label %if.end.1

if.end.1:
  ret void
}

define void @implied(i32 %x) {
entry:
  %0 = icmp sgt i32 %x, 10
  br i1 %0, label %if.then, label %if.end

if.then:
  call void @g(i32 1)
  br label %if.end

if.end:
  %1 = icmp sgt i32 %x, 5
  br i1 %1, label %if.then.1, label %if.end.1

if.then.1:
  call void @g(i32 2)
  br label %if.end.1

if.end.1:
  ret void
}

define void @keep_large_block(i32 %c) {
entry:
  %0 = icmp ne i32 %c, 0
  br i1 %0, label %if.then, label %if.end

if.then:
  call void @g(i32 1)
  br label %if.end

if.end:
  call void @g(i32 2)
  call void @g(i32 3)
  call void @g(i32 4)
  br i1 %0, label %if.then.1, label %if.end.1

if.then.1:
  call void @g(i32 5)
  br label %if.end.1

if.end.1:
  ret void
}

declare void @g(i32)
