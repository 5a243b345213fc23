; passes: ipsccp

@hook = global ptr @keep_address_taken, align 8

define internal i32 @scale(i32 %x, i32 %k) {
entry:
  %0 = mul nsw i32 %x, %k
  ret i32 %0
}

define internal i32 @seven() {
entry:
  ret i32 7
}

define i32 @calls(i32 %x) {
entry:
  %0 = call i32 @scale(i32 %x, i32 4)
  %1 = call i32 @seven()
  %2 = call i32 @scale(i32 %1, i32 4)
  %3 = add nsw i32 %0, %2
  ret i32 %3
}

define internal i32 @keep_address_taken(i32 %k) {
entry:
  %0 = add nsw i32 %k, 1
  ret i32 %0
}

define i32 @keep_caller() {
entry:
  %0 = call i32 @keep_address_taken(i32 1)
  ret i32 %0
}
