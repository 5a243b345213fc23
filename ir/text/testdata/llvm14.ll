; What older LLVM writes: typed pointers, constant expressions, attribute groups.
%node = type { [2 x %node]*, void (%node)*, i32 }

@head = dso_local local_unnamed_addr global %node zeroinitializer, !dbg !1
@field = global i8* bitcast (i32* getelementptr inbounds (%node, %node* @head, i64 0, i32 2) to i8*)
@tls = thread_local global i32 0

define internal fastcc i64 @f(%node* nocapture readnone, i1, double %x) #0 !dbg !1 {
  %3 = alloca [4 x i8]
  %4 = getelementptr [4 x i8], [4 x i8]* %3, i64 0, i64 0
  call void @llvm.lifetime.start.p0i8(i64 4, i8* nonnull %4)
  call void @llvm.dbg.value(metadata i1 %1, metadata !1, metadata !DIExpression()), !dbg !1
  %5 = bitcast %node* %0 to i64*
  %6 = load i64, i64* %5, !range !{i64 0, i64 9}
  %sine = call double @llvm.sin.f64(double %x)
  br i1 %1, label %7, label %join
7:
  br label %join
join:
  %v = phi i64 [ mul (i64 ptrtoint (%node* @head to i64), i64 3), %7 ], [ %6, %2 ]
  ret i64 %v
}

declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #0
declare double @llvm.sin.f64(double)

attributes #0 = { argmemonly readonly nounwind uwtable "frame-pointer"="all" }
!llvm.ident = !{!1}
!1 = distinct !DISubprogram(name: "f", flags: DIFlagA | DIFlagB)
