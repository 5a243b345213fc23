; passes: lower-expect

declare i64 @llvm.expect.i64(i64, i64)

define i32 @unlikely(i64 %x) {
entry:
  %hinted = call i64 @llvm.expect.i64(i64 %x, i64 0)
  %c = icmp ne i64 %hinted, 0
  br i1 %c, label %rare, label %usual
rare:
  ret i32 1
usual:
  ret i32 0
}
