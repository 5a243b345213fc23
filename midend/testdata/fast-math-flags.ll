; passes: reassociate,early-cse

define float @only_what_all_allow(float %x) {
entry:
  %a = fadd reassoc nsz float %x, 1.000000e+00
  %b = fadd reassoc nnan ninf nsz float %a, 2.000000e+00
  ret float %b
}

define float @merged(float %x, float %y) {
entry:
  %a = fmul nnan arcp float %x, %y
  %b = fmul ninf arcp float %x, %y
  %c = fdiv float %a, %b
  ret float %c
}

define float @keep_without_reassoc(float %x) {
entry:
  %a = fadd nnan ninf nsz arcp contract afn float %x, 1.000000e+00
  %b = fadd fast float %a, 2.000000e+00
  ret float %b
}

define float @keep_signed_zeros(float %x) {
entry:
  %a = fadd reassoc float %x, 1.000000e+00
  %b = fadd reassoc float %a, 2.000000e+00
  ret float %b
}
