define i32 @table_and_outlier(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 100, label %a  i32 101, label %b  i32 102, label %c  i32 104, label %d  i32 9999, label %a ]
a:
  ret i32 1
b:
  ret i32 2
c:
  ret i32 3
d:
  ret i32 4
other:
  ret i32 0
}
define i1 @bits(i8 %c) {
entry:
  switch i8 %c, label %end [ i8 9, label %space  i8 13, label %space  i8 32, label %space ]
space:
  br label %end
end:
  %r = phi i1 [ false, %entry ], [ true, %space ]
  ret i1 %r
}
