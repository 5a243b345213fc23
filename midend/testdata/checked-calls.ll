; passes: instcombine

@text = constant [4 x i8] c"abc\00"

declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
declare ptr @__strcpy_chk(ptr, ptr, i64)
declare ptr @__strcat_chk(ptr, ptr, i64)
declare ptr @__strncat_chk(ptr, ptr, i64, i64)

define void @cannot_fail(ptr %p, ptr %q, i64 %n) {
  call ptr @__memcpy_chk(ptr %p, ptr %q, i64 %n, i64 %n)
  %few = and i64 %n, 15
  call ptr @__memcpy_chk(ptr %p, ptr %q, i64 %few, i64 15)
  call ptr @__strcpy_chk(ptr %p, ptr @text, i64 4)
  call ptr @__strcat_chk(ptr %p, ptr %q, i64 -1)
  ret void
}

define void @keep_checks(ptr %p, ptr %q, i64 %n) {
  %few = and i64 %n, 15
  call ptr @__memcpy_chk(ptr %p, ptr %q, i64 %few, i64 14)
  call ptr @__strcpy_chk(ptr %p, ptr @text, i64 3)
  call ptr @__strcpy_chk(ptr %p, ptr %q, i64 100)
  call ptr @__strcat_chk(ptr %p, ptr @text, i64 100)
  call ptr @__strncat_chk(ptr %p, ptr %q, i64 1, i64 100)
  ret void
}
