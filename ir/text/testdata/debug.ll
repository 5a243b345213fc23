; ModuleID = 'debug.c'
source_filename = "debug.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.node = type { ptr, i8, [2 x [3 x float]] }

@head = dso_local global %struct.node zeroinitializer, align 8, !dbg !0
@sum.calls = internal global i8 0, align 1, !dbg !6

define dso_local i32 @sum(i32 %n, ...) nounwind !dbg !8 {
entry:
  %n.addr = alloca i32, align 4, !dbg !28
    #dbg_declare(ptr %n.addr, !10, !DIExpression(), !29)
  %scratch.addr = alloca ptr, align 8, !dbg !28
    #dbg_declare(ptr %scratch.addr, !15, !DIExpression(DW_OP_deref), !30)
  %vla.length = alloca i64, align 8, !dbg !28
    #dbg_declare(ptr %vla.length, !13, !DIExpression(), !31)
  %saved.stack = alloca ptr, align 8, !dbg !28
  store i32 %n, ptr %n.addr, align 4, !dbg !28
  %0 = load i32, ptr %n.addr, align 4, !dbg !32
  %1 = sext i32 %0 to i64, !dbg !32
  store i64 %1, ptr %vla.length, align 8, !dbg !32
  %2 = call ptr @llvm.stacksave.p0(), !dbg !32
  store ptr %2, ptr %saved.stack, align 8, !dbg !32
  %3 = load i64, ptr %vla.length, align 8, !dbg !32
  %scratch = alloca i32, i64 %3, align 16, !dbg !32
  store ptr %scratch, ptr %scratch.addr, align 8, !dbg !32
  %4 = load ptr, ptr %scratch.addr, align 8, !dbg !33
  %5 = load i8, ptr @sum.calls, align 1, !dbg !34
  %6 = sext i8 %5 to i64, !dbg !34
  %7 = getelementptr inbounds i32, ptr %4, i64 %6, !dbg !35
  %8 = load i32, ptr %7, align 4, !dbg !35
  ret i32 %8, !dbg !36
}

declare ptr @llvm.stacksave.p0()

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!37, !38}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "head", scope: !2, file: !5, line: 3, type: !17, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !5, producer: "gocc 0.1.0", isOptimized: false, emissionKind: FullDebug, enums: !{!3}, globals: !{!0, !6})
!3 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "mode", file: !5, line: 1, baseType: !4, size: 32, elements: !{!DIEnumerator(name: "OFF", value: -1), !DIEnumerator(name: "ON", value: 0)})
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DIFile(filename: "debug.c", directory: "/src")
!6 = !DIGlobalVariableExpression(var: !7, expr: !DIExpression())
!7 = distinct !DIGlobalVariable(name: "calls", scope: !8, file: !5, line: 5, type: !16, isLocal: true, isDefinition: true)
!8 = distinct !DISubprogram(name: "sum", scope: !5, file: !5, line: 4, type: !9, scopeLine: 4, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !{!10, !15})
!9 = !DISubroutineType(types: !{!4, !4, null})
!10 = !DILocalVariable(name: "n", arg: 1, scope: !8, file: !5, line: 4, type: !4)
!11 = distinct !DILexicalBlock(scope: !8, file: !5, line: 6, column: 3)
!12 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, elements: !{!DISubrange(count: !13)})
!13 = !DILocalVariable(name: "__vla_length13", scope: !8, type: !14, flags: DIFlagArtificial)
!14 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!15 = !DILocalVariable(name: "scratch", scope: !11, file: !5, line: 6, type: !12)
!16 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!17 = !DIDerivedType(tag: DW_TAG_typedef, name: "node", baseType: !18)
!18 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "node", file: !5, line: 2, size: 320, elements: !{!21, !23, !27})
!19 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !20, size: 64)
!20 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !18)
!21 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !18, file: !5, line: 2, baseType: !19, size: 64)
!22 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!23 = !DIDerivedType(tag: DW_TAG_member, name: "flag", scope: !18, file: !5, line: 2, baseType: !22, size: 1, offset: 64, flags: DIFlagBitField, extraData: i64 0)
!24 = !DICompositeType(tag: DW_TAG_array_type, baseType: !25, size: 192, elements: !{!DISubrange(count: 2)})
!25 = !DICompositeType(tag: DW_TAG_array_type, baseType: !26, size: 96, elements: !{!DISubrange(count: 3)})
!26 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!27 = !DIDerivedType(tag: DW_TAG_member, name: "row", scope: !18, file: !5, line: 2, baseType: !24, size: 192, offset: 96)
!28 = !DILocation(line: 4, column: 5, scope: !8)
!29 = !DILocation(line: 4, scope: !8)
!30 = !DILocation(line: 6, scope: !11)
!31 = !DILocation(scope: !8)
!32 = !DILocation(line: 6, column: 17, scope: !11)
!33 = !DILocation(line: 6, column: 28, scope: !11)
!34 = !DILocation(line: 6, column: 36, scope: !11)
!35 = !DILocation(line: 6, column: 35, scope: !11)
!36 = !DILocation(line: 7, column: 1, scope: !8)
!37 = !{i32 7, !"Dwarf Version", i32 5}
!38 = !{i32 2, !"Debug Info Version", i32 3}
