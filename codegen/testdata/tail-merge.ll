declare void @report(i32, i32)
define void @same_end(ptr %p, i1 zeroext %c) {
entry:
  br i1 %c, label %a, label %b
a:
  store volatile i32 1, ptr %p
  call void @report(i32 7, i32 8)
  br label %end
b:
  store volatile i32 2, ptr %p
  call void @report(i32 7, i32 8)
  br label %end
end:
  ret void
}
define void @keep_different(ptr %p, i1 zeroext %c) {
entry:
  br i1 %c, label %a, label %b
a:
  store volatile i32 1, ptr %p
  br label %end
b:
  store volatile i32 2, ptr %p
  br label %end
end:
  ret void
}
