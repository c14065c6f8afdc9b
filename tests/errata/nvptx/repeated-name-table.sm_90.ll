define ptx_kernel void @f1(ptr %p) !dbg !12 {
  store i32 1, ptr %p, !dbg !13
  ret void, !dbg !13
}

define ptx_kernel void @f2(ptr %p) !dbg !22 {
  store i32 2, ptr %p, !dbg !23
  ret void, !dbg !23
}

define ptx_kernel void @f3(ptr %p) !dbg !32 {
  store i32 3, ptr %p, !dbg !33
  ret void, !dbg !33
}

!llvm.dbg.cu = !{!10, !20, !30}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !DISubroutineType(types: !{})
!10 = distinct !DICompileUnit(language: DW_LANG_C, file: !11, emissionKind: FullDebug)
!11 = !DIFile(filename: "unit1.c", directory: ".")
!12 = distinct !DISubprogram(name: "f1", file: !11, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !10)
!13 = !DILocation(line: 2, scope: !12)
!20 = distinct !DICompileUnit(language: DW_LANG_C, file: !21, emissionKind: FullDebug)
!21 = !DIFile(filename: "unit2.c", directory: ".")
!22 = distinct !DISubprogram(name: "f2", file: !21, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !20)
!23 = !DILocation(line: 2, scope: !22)
!30 = distinct !DICompileUnit(language: DW_LANG_C, file: !31, emissionKind: FullDebug)
!31 = !DIFile(filename: "unit3.c", directory: ".")
!32 = distinct !DISubprogram(name: "f3", file: !31, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !30)
!33 = !DILocation(line: 2, scope: !32)
