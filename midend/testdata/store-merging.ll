; passes: store-merging

define void @constants(ptr %p) {
entry:
  %0 = getelementptr inbounds i8, ptr %p, i64 1
  store i8 2, ptr %0, align 1
  store i8 1, ptr %p, align 1
  %1 = getelementptr inbounds i8, ptr %p, i64 2
  store i16 3, ptr %1, align 2, !tbaa !0
  ret void
}

define void @big_endian(ptr %p, i32 %x) {
entry:
  %0 = lshr i32 %x, 24
  %1 = trunc i32 %0 to i8
  store i8 %1, ptr %p, align 1
  %2 = lshr i32 %x, 16
  %3 = trunc i32 %2 to i8
  %4 = getelementptr inbounds i8, ptr %p, i64 1
  store i8 %3, ptr %4, align 1
  %5 = lshr i32 %x, 8
  %6 = trunc i32 %5 to i8
  %7 = getelementptr inbounds i8, ptr %p, i64 2
  store i8 %6, ptr %7, align 1
  %8 = trunc i32 %x to i8
  %9 = getelementptr inbounds i8, ptr %p, i64 3
  store i8 %8, ptr %9, align 1
  ret void
}

define void @little_endian(ptr %p, i64 %x) {
entry:
  %0 = lshr i64 %x, 8
  %1 = trunc i64 %0 to i8
  store i8 %1, ptr %p, align 1
  %2 = lshr i64 %x, 16
  %3 = trunc i64 %2 to i8
  %4 = getelementptr inbounds i8, ptr %p, i64 1
  store i8 %3, ptr %4, align 1
  ret void
}

define void @keep_other_pointer(ptr %p, ptr %q) {
entry:
  store i8 1, ptr %p, align 1
  store i8 0, ptr %q, align 1
  %0 = getelementptr inbounds i8, ptr %p, i64 1
  store i8 2, ptr %0, align 1
  ret void
}

define void @keep_gap(ptr %p) {
entry:
  store i8 1, ptr %p, align 1
  %0 = getelementptr inbounds i8, ptr %p, i64 2
  store i8 2, ptr %0, align 1
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"short", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
