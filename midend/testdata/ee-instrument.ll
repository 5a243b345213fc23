; passes: ee-instrument,ee-instrument<post-inline>

declare i32 @other(i32)

define i32 @two_returns(i32 %n) memory(none) "instrument-function-entry"="__cyg_profile_func_enter" "instrument-function-exit"="__cyg_profile_func_exit" {
entry:
  %slot = alloca i32
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %plain, label %tail

plain:
  ret i32 0

tail:
  %r = musttail call i32 @other(i32 %n)
  ret i32 %r
}

define void @profiled() "instrument-function-entry-inlined"="mcount" {
  ret void
}

; It has no frame from which to call.
define void @naked() naked "instrument-function-entry-inlined"="mcount" {
  unreachable
}

define void @keep_unmarked() {
  ret void
}
