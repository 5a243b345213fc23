; passes: pgo-icall-prom
define i32 @first(i32 %x) "profile-identity"="1" {
  ret i32 1
}

define i32 @second(i32 %x) "profile-identity"="2" {
  ret i32 2
}

define i64 @other_type() "profile-identity"="3" {
  ret i64 3
}

define i32 @two_targets(ptr %f) {
  %r = call i32 %f(i32 7) "profile-targets"="1:60 2:30"
  ret i32 %r
}

; The rest lose only the note.
define i32 @no_usual_target(ptr %f) {
  %r = call i32 %f(i32 7) "profile-targets"="1:30 2:30"
  ret i32 %r
}

define i32 @target_elsewhere(ptr %f) {
  %r = call i32 %f(i32 7) "profile-targets"="4:100"
  ret i32 %r
}

define i32 @target_of_another_type(ptr %f) {
  %r = call i32 %f(i32 7) "profile-targets"="3:100"
  ret i32 %r
}

define i32 @must_be_last(i32 %x) {
  %f = load ptr, ptr @pointer
  %r = musttail call i32 %f(i32 7) "profile-targets"="1:100"
  ret i32 %r
}

@pointer = global ptr null
