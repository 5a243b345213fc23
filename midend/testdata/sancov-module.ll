; passes: sancov-module

; The edge from the entry to the end gets a block.
define i32 @edges(i32 %x, ptr %f) "sanitize-coverage"="trace-pc-guard,inline-8bit-counters,pc-table,trace-cmp,indirect-calls" {
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %end
then:
  call void %f()
  br label %end
end:
  ret i32 %x
}

define i32 @values(i32 %x, i32 %y) "sanitize-coverage"="func,trace-pc,trace-cmp,trace-div" {
entry:
  switch i32 %x, label %other [ i32 9, label %end  i32 2, label %end ]
other:
  %q = sdiv i32 %x, %y
  ret i32 %q
end:
  ret i32 0
}

define i1 @keep_unmarked(i32 %x) {
  %small = icmp ult i32 %x, 10
  ret i1 %small
}
