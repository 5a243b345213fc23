; passes: simplifycfg<late>

define i32 @table(i32 %x) {
entry:
  switch i32 %x, label %sw.epilog [
    i32 0, label %return
    i32 1, label %sw.bb.1
    i32 2, label %sw.bb.2
    i32 4, label %sw.bb.3
  ]

sw.bb.1:
  br label %return

sw.bb.2:
  br label %return

sw.bb.3:
  br label %return

sw.epilog:
  br label %return

return:
  %0 = phi i32 [ 9, %entry ], [ 400, %sw.bb.1 ], [ 7, %sw.bb.2 ], [ 1, %sw.bb.3 ], [ -1, %sw.epilog ]
  ret i32 %0
}

define i32 @even_steps(i32 %x) {
entry:
  switch i32 %x, label %sw.epilog [
    i32 1, label %return
    i32 2, label %sw.bb.1
    i32 3, label %sw.bb.2
  ]

sw.bb.1:
  br label %return

sw.bb.2:
  br label %return

sw.epilog:
  br label %return

return:
  %0 = phi i32 [ 10, %entry ], [ 20, %sw.bb.1 ], [ 30, %sw.bb.2 ], [ 0, %sw.epilog ]
  ret i32 %0
}

define i32 @keep_sparse(i32 %x) {
entry:
  switch i32 %x, label %sw.epilog [
    i32 0, label %return
    i32 100, label %sw.bb.1
    i32 2000, label %sw.bb.2
  ]

sw.bb.1:
  br label %return

sw.bb.2:
  br label %return

sw.epilog:
  br label %return

return:
  %0 = phi i32 [ 9, %entry ], [ 4, %sw.bb.1 ], [ 7, %sw.bb.2 ], [ -1, %sw.epilog ]
  ret i32 %0
}

define i32 @keep_switch_without_tables(i32 %x) "no-jump-tables"="true" {
entry:
  switch i32 %x, label %join [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
  ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ 1000, %a ], [ 7, %b ], [ 300, %c ]
  ret i32 %r
}
