; Math that LLVM alone aborts on or gets wrong. Thread i writes row i of %out.
target triple = "nvptx64-nvidia-cuda"

declare double @erf(double)
declare float @frexpf(float, ptr)
declare i32 @memcmp(ptr, ptr, i64)

define ptx_kernel void @legalized(ptr %in, ptr %out) {
  %exponent = alloca i32
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr double, ptr %in, i32 %i
  %x = load double, ptr %at

  %rem = frem double %x, 3.0
  %log = call double @llvm.log.f64(double %x)
  %power = call double @llvm.powi.f64.i32(double %x, i32 %i)
  %both = call { double, double } @llvm.sincos.f64(double %x)
  %sin = extractvalue { double, double } %both, 0
  %cos = extractvalue { double, double } %both, 1
  %parts = call { double, double } @llvm.modf.f64(double %x)
  %fraction = extractvalue { double, double } %parts, 0
  %erf = call double @erf(double %x)
  %wide = fptosi double %x to i128
  %next = add i128 %wide, 1
  %whole = sitofp i128 %next to double
  %narrow = fptrunc double %x to float
  %mantissa = call float @frexpf(float %narrow, ptr %exponent)
  %e = load i32, ptr %exponent
  %scale = sitofp i32 %e to double
  %order = call i32 @memcmp(ptr %at, ptr %in, i64 8)
  %same = icmp eq i32 %order, 0
  %first = uitofp i1 %same to double

  %r0 = insertvalue [10 x double] poison, double %rem, 0
  %r1 = insertvalue [10 x double] %r0, double %log, 1
  %r2 = insertvalue [10 x double] %r1, double %power, 2
  %r3 = insertvalue [10 x double] %r2, double %sin, 3
  %r4 = insertvalue [10 x double] %r3, double %cos, 4
  %r5 = insertvalue [10 x double] %r4, double %fraction, 5
  %r6 = insertvalue [10 x double] %r5, double %erf, 6
  %r7 = insertvalue [10 x double] %r6, double %whole, 7
  %r8 = insertvalue [10 x double] %r7, double %scale, 8
  %r9 = insertvalue [10 x double] %r8, double %first, 9
  %row = getelementptr [10 x double], ptr %out, i32 %i
  store [10 x double] %r9, ptr %row
  ret void
}
