// The lanes of a whole wave on AMD, for Kiln's header and for ROCm's.

#pragma once
#pragma clang system_header

#define KILN_WAVE static inline __attribute__((device, always_inline, nodebug))

KILN_WAVE int __kiln_wave_lane() { return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0)); }

KILN_WAVE unsigned long long __kiln_wave_ballot(bool predicate) {
#if __AMDGCN_WAVEFRONT_SIZE__ == 32
  return __builtin_amdgcn_ballot_w32(predicate);
#else
  return __builtin_amdgcn_ballot_w64(predicate);
#endif
}

// The `word` of `lane`, which may lie in the wave's other half.
KILN_WAVE int __kiln_wave_read(int word, int lane) {
  int read = __builtin_amdgcn_ds_bpermute(4 * lane, word);
#if __AMDGCN_WAVEFRONT_SIZE__ == 64 && !defined(__GFX9__)
  // From gfx10 on the instruction stays within a half. v_permlane64 would be quicker than a turn for
  // each source, but gfx10 lacks it, and it needs the lane opposite the source to be active.
  for (unsigned long long waiting = __kiln_wave_ballot((lane ^ __kiln_wave_lane()) & 32); waiting != 0;) {
    const int source = __builtin_amdgcn_readlane(lane, __builtin_ctzll(waiting));
    const int theirs = __builtin_amdgcn_readlane(word, source & 63);
    read = lane == source ? theirs : read;
    waiting &= ~__kiln_wave_ballot(lane == source);
  }
#endif
  return read;
}

#undef KILN_WAVE
