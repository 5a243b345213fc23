; The arms stay between the branch and the join, the short one second.
define void @even_diamond(ptr %p, i1 zeroext %c) {
entry:
  br i1 %c, label %short, label %long
short:
  store volatile i32 1, ptr %p
  br label %join
long:
  store volatile i32 2, ptr %p
  store volatile i32 3, ptr %p
  br label %join
join:
  store volatile i32 4, ptr %p
  ret void
}
; The likely path takes no jump.
define void @uneven_diamond(ptr %p, i1 zeroext %c) {
entry:
  br i1 %c, label %short, label %long, !prof !{!"branch_weights", i32 70, i32 30}
short:
  store volatile i32 1, ptr %p
  br label %join
long:
  store volatile i32 2, ptr %p
  store volatile i32 3, ptr %p
  br label %join
join:
  store volatile i32 4, ptr %p
  ret void
}
