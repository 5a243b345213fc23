; passes: internalize

@counter = hidden global i32 0
@needed = global i32 0
@llvm.used = appending global [1 x ptr] [ptr @needed]

declare void @outside()

define weak void @helper() {
  ret void
}

define i32 @main() {
  ret i32 0
}
