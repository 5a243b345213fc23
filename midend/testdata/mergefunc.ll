; passes: mergefunc

define dso_local i32 @keep_first(ptr %p, i32 %x) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  %1 = mul nsw i32 %0, %x
  %2 = add nsw i32 %1, 1
  ret i32 %2
}

define dso_local i32 @second(ptr %p, i32 %x) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  %1 = mul nsw i32 %0, %x
  %2 = add nsw i32 %1, 1
  ret i32 %2
}

define dso_local i32 @keep_different(ptr %p, i32 %x) {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  %1 = mul nsw i32 %0, %x
  %2 = add nsw i32 %1, 2
  ret i32 %2
}

define dso_local i32 @calls(ptr %p) {
entry:
  %0 = call i32 @second(ptr %p, i32 1)
  ret i32 %0
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}

define i64 @keep_replaceable(i64 %x) {
entry:
  %a = mul i64 %x, 31
  %b = xor i64 %a, 7
  %c = add i64 %b, %x
  ret i64 %c
}

define i64 @keep_replaceable_too(i64 %x) {
entry:
  %a = mul i64 %x, 31
  %b = xor i64 %a, 7
  %c = add i64 %b, %x
  ret i64 %c
}

define weak dso_local i64 @keep_weak_twin(i64 %x) {
entry:
  %a = mul i64 %x, 31
  %b = xor i64 %a, 7
  %c = add i64 %b, %x
  ret i64 %c
}
