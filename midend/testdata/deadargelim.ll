; passes: deadargelim

define internal i32 @helper(i32 %unused, i32 %x) {
entry:
  call void @g(i32 %x)
  ret i32 1
}

define void @calls(i32 %x) {
entry:
  %0 = call i32 @helper(i32 1, i32 %x)
  ret void
}

define void @keep_external(i32 %unused) {
entry:
  ret void
}

declare void @g(i32)

define internal void @has_settings(i32 %unused) "target-features"="+avx" {
entry:
  ret void
}

define void @calls_it() {
entry:
  call void @has_settings(i32 1)
  ret void
}
