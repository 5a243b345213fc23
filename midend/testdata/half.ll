; passes: instcombine

define half @exact_reciprocal(half %x) {
  %r = fdiv half %x, 4.0
  ret half %r
}

; The reciprocal of 2^-20 is too large for a half.
define half @keep_division(half %x) {
  %r = fdiv half %x, 0xH0010
  ret half %r
}

; The product of 2^-12 and 2^-12 is subnormal.
define half @keep_two_steps(half %x) {
  %y = fmul reassoc nsz half %x, 0xH0C00
  %r = fmul reassoc nsz half %y, 0xH0C00
  ret half %r
}

define i8 @byte_survives(i8 %x) {
  %f = sitofp i8 %x to half
  %r = fptosi half %f to i8
  ret i8 %r
}

define i16 @keep_rounding_of_a_short(i16 %x) {
  %f = sitofp i16 %x to half
  %r = fptosi half %f to i16
  ret i16 %r
}
