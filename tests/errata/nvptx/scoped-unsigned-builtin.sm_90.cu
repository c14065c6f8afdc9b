extern "C" __global__ void k(unsigned* p, unsigned long long* q, unsigned v) {
  __nvvm_atom_cta_max_gen_ui(p, v);
  __nvvm_atom_sys_min_gen_ui(p + 1, v);
  __nvvm_atom_sys_max_gen_ull(q, (unsigned long long)v << 32);
}
