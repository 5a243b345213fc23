; passes: deadargelim,mergefunc,instcombine

define internal win64cc i32 @loses_argument(i32 %unused, i32 %x) {
  ret i32 %x
}

define i32 @caller(i32 %x) {
  %r = call win64cc i32 @loses_argument(i32 0, i32 %x)
  ret i32 %r
}

define dso_local win64cc i32 @original(i32 %x) {
  %a = mul i32 %x, %x
  %b = xor i32 %a, %x
  %c = mul i32 %b, %a
  ret i32 %c
}

define dso_local win64cc i32 @twin(i32 %x) {
  %a = mul i32 %x, %x
  %b = xor i32 %a, %x
  %c = mul i32 %b, %a
  ret i32 %c
}

define dso_local i32 @keep_other_convention(i32 %x) {
  %a = mul i32 %x, %x
  %b = xor i32 %a, %x
  %c = mul i32 %b, %a
  ret i32 %c
}

declare win64cc i32 @abs(i32)

define i32 @keep_call_that_is_not_the_librarys(i32 %x) {
  %r = call win64cc i32 @abs(i32 %x)
  ret i32 %r
}
