; passes: insert-gcov-profiling<data=%2Fout%2Fa.gcda>

declare i32 @execv(ptr, ptr)

; Two cases with one target are one arc, and a call ends a node.
define i32 @branches(i32 %n) memory(none) !dbg !3 {
entry:
  switch i32 %n, label %end [
    i32 1, label %call
    i32 2, label %call
  ]

call:
  %r = call i32 @execv(ptr null, ptr null)
  br label %end

end:
  ret i32 %n
}

; The edges of the computed gotos cannot be split.
define void @computed(i1 %c, ptr %to) !dbg !4 {
entry:
  br i1 %c, label %jump, label %other

jump:
  indirectbr ptr %to, [label %a, label %b]

other:
  indirectbr ptr %to, [label %a, label %b]

a:
  ret void

b:
  ret void
}

define void @keep_excluded() noprofile !dbg !5 {
  ret void
}

define void @keep_without_source() {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "branches", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "computed", file: !1, line: 2, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "excluded", file: !1, line: 3, spFlags: DISPFlagDefinition, unit: !0)
