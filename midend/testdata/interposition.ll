; passes: default<O2>

@limit = constant i32 7

define i32 @keep_replaceable() {
  ret i32 1
}

define dso_local i32 @bound() {
  ret i32 2
}

; Only the call of @bound may go.
define i32 @caller(ptr %p) {
  store i32 0, ptr %p
  %a = call i32 @keep_replaceable()
  %b = call i32 @bound()
  %c = load i32, ptr @limit
  %d = load i32, ptr %p
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %r = mul i32 %ab, %cd
  ret i32 %r
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
