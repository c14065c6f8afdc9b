// What clang 22 would leave out of the IR for NVIDIA, in any language and with
// any SDK. This marks it, and targets/nvptx/source_marks.cc reads the marks.

#pragma once
#pragma clang system_header

// ignored-managed: clang ignores that attribute in CUDA. A section, unlike an
// annotation, also reaches the IR from a declaration.
#ifdef __CUDA__
#undef __managed__
#define __managed__ __attribute__((device, section("kiln.managed")))
#endif

// dropped-scope: clang gives every atomic the system's scope. The mark is added
// to the scope, which is the last argument of each builtin, and is 0. Its
// arguments have a bit for each number of a scope.
#ifdef __CUDA__
__attribute__((host, device))
#endif
int __kiln_scopes(int block, int cluster, int device) __asm__("__kiln_scopes");

#if __CUDA_ARCH__ >= 900
#define __KILN_MARK(block, cluster, device) \
  __kiln_scopes(block, cluster, device)
#else
#define __KILN_MARK(block, cluster, device) \
  __kiln_scopes(block, 0, cluster | device)
#endif

#define __KILN_SCOPED                                                   \
  __KILN_MARK(1 << __MEMORY_SCOPE_SINGLE | 1 << __MEMORY_SCOPE_WVFRNT | \
                  1 << __MEMORY_SCOPE_WRKGRP,                           \
              1 << __MEMORY_SCOPE_CLUSTR, 1 << __MEMORY_SCOPE_DEVICE)
#define __scoped_atomic_load(...) \
  __scoped_atomic_load(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_load_n(...) \
  __scoped_atomic_load_n(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_store(...) \
  __scoped_atomic_store(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_store_n(...) \
  __scoped_atomic_store_n(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_exchange(...) \
  __scoped_atomic_exchange(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_exchange_n(...) \
  __scoped_atomic_exchange_n(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_compare_exchange(...) \
  __scoped_atomic_compare_exchange(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_compare_exchange_n(...) \
  __scoped_atomic_compare_exchange_n(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_fetch_uinc(...) \
  __scoped_atomic_fetch_uinc(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_fetch_udec(...) \
  __scoped_atomic_fetch_udec(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_fetch_add(...) \
  __scoped_atomic_fetch_add(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_add_fetch(...) \
  __scoped_atomic_add_fetch(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_fetch_sub(...) \
  __scoped_atomic_fetch_sub(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_sub_fetch(...) \
  __scoped_atomic_sub_fetch(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_fetch_and(...) \
  __scoped_atomic_fetch_and(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_and_fetch(...) \
  __scoped_atomic_and_fetch(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_fetch_or(...) \
  __scoped_atomic_fetch_or(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_or_fetch(...) \
  __scoped_atomic_or_fetch(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_fetch_xor(...) \
  __scoped_atomic_fetch_xor(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_xor_fetch(...) \
  __scoped_atomic_xor_fetch(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_fetch_nand(...) \
  __scoped_atomic_fetch_nand(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_nand_fetch(...) \
  __scoped_atomic_nand_fetch(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_fetch_min(...) \
  __scoped_atomic_fetch_min(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_min_fetch(...) \
  __scoped_atomic_min_fetch(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_fetch_max(...) \
  __scoped_atomic_fetch_max(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_max_fetch(...) \
  __scoped_atomic_max_fetch(__VA_ARGS__ + __KILN_SCOPED)
#define __scoped_atomic_thread_fence(...) \
  __scoped_atomic_thread_fence(__VA_ARGS__ + __KILN_SCOPED)

// scoped-unsigned-atomic: clang's builtins compare as if the numbers were
// signed.
#define __KILN_UNSIGNED(operation, T, scope, pointer, value)   \
  __scoped_atomic_fetch_##operation((T*)(pointer), (T)(value), \
                                    __ATOMIC_RELAXED, __MEMORY_SCOPE_##scope)
#define __nvvm_atom_cta_min_gen_ui(...) \
  __KILN_UNSIGNED(min, unsigned, WRKGRP, __VA_ARGS__)
#define __nvvm_atom_cta_min_gen_ul(...) \
  __KILN_UNSIGNED(min, unsigned long, WRKGRP, __VA_ARGS__)
#define __nvvm_atom_cta_min_gen_ull(...) \
  __KILN_UNSIGNED(min, unsigned long long, WRKGRP, __VA_ARGS__)
#define __nvvm_atom_cta_max_gen_ui(...) \
  __KILN_UNSIGNED(max, unsigned, WRKGRP, __VA_ARGS__)
#define __nvvm_atom_cta_max_gen_ul(...) \
  __KILN_UNSIGNED(max, unsigned long, WRKGRP, __VA_ARGS__)
#define __nvvm_atom_cta_max_gen_ull(...) \
  __KILN_UNSIGNED(max, unsigned long long, WRKGRP, __VA_ARGS__)
#define __nvvm_atom_sys_min_gen_ui(...) \
  __KILN_UNSIGNED(min, unsigned, SYSTEM, __VA_ARGS__)
#define __nvvm_atom_sys_min_gen_ul(...) \
  __KILN_UNSIGNED(min, unsigned long, SYSTEM, __VA_ARGS__)
#define __nvvm_atom_sys_min_gen_ull(...) \
  __KILN_UNSIGNED(min, unsigned long long, SYSTEM, __VA_ARGS__)
#define __nvvm_atom_sys_max_gen_ui(...) \
  __KILN_UNSIGNED(max, unsigned, SYSTEM, __VA_ARGS__)
#define __nvvm_atom_sys_max_gen_ul(...) \
  __KILN_UNSIGNED(max, unsigned long, SYSTEM, __VA_ARGS__)
#define __nvvm_atom_sys_max_gen_ull(...) \
  __KILN_UNSIGNED(max, unsigned long long, SYSTEM, __VA_ARGS__)

#define __KILN_OPENCL                                    \
  __KILN_MARK(1 << __OPENCL_MEMORY_SCOPE_WORK_ITEM |     \
                  1 << __OPENCL_MEMORY_SCOPE_SUB_GROUP | \
                  1 << __OPENCL_MEMORY_SCOPE_WORK_GROUP, \
              0, 1 << __OPENCL_MEMORY_SCOPE_DEVICE)
#define __opencl_atomic_load(...) \
  __opencl_atomic_load(__VA_ARGS__ + __KILN_OPENCL)
#define __opencl_atomic_store(...) \
  __opencl_atomic_store(__VA_ARGS__ + __KILN_OPENCL)
#define __opencl_atomic_exchange(...) \
  __opencl_atomic_exchange(__VA_ARGS__ + __KILN_OPENCL)
#define __opencl_atomic_compare_exchange_strong(...) \
  __opencl_atomic_compare_exchange_strong(__VA_ARGS__ + __KILN_OPENCL)
#define __opencl_atomic_compare_exchange_weak(...) \
  __opencl_atomic_compare_exchange_weak(__VA_ARGS__ + __KILN_OPENCL)
#define __opencl_atomic_fetch_add(...) \
  __opencl_atomic_fetch_add(__VA_ARGS__ + __KILN_OPENCL)
#define __opencl_atomic_fetch_sub(...) \
  __opencl_atomic_fetch_sub(__VA_ARGS__ + __KILN_OPENCL)
#define __opencl_atomic_fetch_and(...) \
  __opencl_atomic_fetch_and(__VA_ARGS__ + __KILN_OPENCL)
#define __opencl_atomic_fetch_or(...) \
  __opencl_atomic_fetch_or(__VA_ARGS__ + __KILN_OPENCL)
#define __opencl_atomic_fetch_xor(...) \
  __opencl_atomic_fetch_xor(__VA_ARGS__ + __KILN_OPENCL)
#define __opencl_atomic_fetch_min(...) \
  __opencl_atomic_fetch_min(__VA_ARGS__ + __KILN_OPENCL)
#define __opencl_atomic_fetch_max(...) \
  __opencl_atomic_fetch_max(__VA_ARGS__ + __KILN_OPENCL)
