; passes: select-optimize

; Both selects share one branch, and what the second needs moves before it.
define i32 @biased(i32 %x, i32 %y) !prof !{!"function_entry_count", i64 1000} {
  %c = icmp slt i32 %x, %y
  %a = select i1 %c, i32 %x, i32 7, !prof !{!"branch_weights", i32 1, i32 1000}
  %twice = shl i32 %y, 1
  %b = select i1 %c, i32 %y, i32 %twice, !prof !{!"branch_weights", i32 1, i32 1000}
  %sum = add i32 %a, %b
  ret i32 %sum
}

; The second needs the first, so it gets a branch of its own.
define i32 @chained(i32 %x, i32 %y) !prof !{!"function_entry_count", i64 1000} {
  %c = icmp slt i32 %x, %y
  %a = select i1 %c, i32 %x, i32 7, !prof !{!"branch_weights", i32 1, i32 1000}
  %twice = shl i32 %a, 1
  %b = select i1 %c, i32 %y, i32 %twice, !prof !{!"branch_weights", i32 1, i32 1000}
  ret i32 %b
}

define i32 @keep_even(i32 %x, i32 %y) !prof !{!"function_entry_count", i64 1000} {
  %c = icmp slt i32 %x, %y
  %a = select i1 %c, i32 %x, i32 7, !prof !{!"branch_weights", i32 100, i32 900}
  ret i32 %a
}

define i32 @keep_guessed(i32 %x, i32 %y) {
  %c = icmp slt i32 %x, %y
  %a = select i1 %c, i32 %x, i32 7, !prof !{!"branch_weights", i32 1, i32 2000}
  ret i32 %a
}
