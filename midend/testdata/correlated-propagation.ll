; passes: correlated-propagation

define void @known_sign(i32 %x) {
entry:
  %0 = icmp sgt i32 %x, 0
  br i1 %0, label %if.then, label %if.end

if.then:
  %1 = sdiv i32 %x, 8
  call void @g(i32 %1)
  call void @g(i32 1)
  br label %if.end

if.end:
  ret void
}

define void @no_wrap(i32 %i, i32 %n) {
entry:
  %0 = icmp ult i32 %i, %n
  br i1 %0, label %if.then, label %if.end

if.then:
  %1 = add i32 %i, 1
  call void @g(i32 %1)
  br label %if.end

if.end:
  ret void
}

define void @keep_unknown_sign(i32 %x) {
entry:
  %0 = icmp slt i32 %x, 5
  br i1 %0, label %if.then, label %if.end

if.then:
  %1 = sdiv i32 %x, 8
  call void @g(i32 %1)
  br label %if.end

if.end:
  ret void
}

declare void @g(i32)
