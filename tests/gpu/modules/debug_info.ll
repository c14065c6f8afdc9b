target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @triple(ptr %data) !dbg !3 {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !7
  %slot = getelementptr float, ptr %data, i32 %i, !dbg !7
  %x = load float, ptr %slot, !dbg !7
  %y = fmul float %x, 3.0, !dbg !8
    #dbg_value(float %y, !6, !DIExpression(), !8)
  store float %y, ptr %slot, !dbg !9
  ret void, !dbg !9
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, isOptimized: true, emissionKind: FullDebug)
!1 = !DIFile(filename: "triple.cu", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "triple", scope: !1, file: !1, line: 1, type: !4, unit: !0, spFlags: DISPFlagDefinition | DISPFlagOptimized, retainedNodes: !{!6})
!4 = !DISubroutineType(types: !{null})
!5 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!6 = !DILocalVariable(name: "y", scope: !3, file: !1, line: 3, type: !5)
!7 = !DILocation(line: 2, column: 3, scope: !3)
!8 = !DILocation(line: 3, column: 3, scope: !3)
!9 = !DILocation(line: 4, column: 3, scope: !3)
