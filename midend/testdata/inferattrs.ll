; passes: inferattrs

define ptr @keep_caller(ptr %s) {
entry:
  %0 = call i64 @strlen(ptr %s)
  %1 = call i32 @other(ptr %s)
  %2 = sext i32 %1 to i64
  %3 = add i64 %0, %2
  %4 = call ptr @malloc(i64 %3)
  ret ptr %4
}

declare ptr @malloc(i64)

declare i64 @strlen(ptr)

declare i32 @other(ptr)
