// A kernel that breaks the rules, built with careless flags. Each fault named here must be found.
// fault: its wave has
// fault: it has no 16-byte load
// fault: it has no 16-byte store
// fault: its spin does not sleep
// fault: its waves do not use DPP
// fault: it flushes denormals
// fault: its tiles are under
// fault: it keeps under

// fault: sgpr_spill_count
// fault: vgpr_spill_count
template <int Count> __device__ __attribute__((always_inline)) void hold_registers() {
  int scalar, vector, another;
  asm volatile("" : "=s"(scalar), "=v"(vector), "=v"(another));
  if constexpr (Count > 1)
    hold_registers<Count - 1>();
  asm volatile("" : : "s"(scalar), "v"(vector), "v"(another));
}

extern "C" __global__ void faulty(float *x, unsigned long long *board, unsigned *ticket) {
  const unsigned thread = __builtin_amdgcn_workitem_id_x();
  __shared__ float shared[64]; // fault: its static LDS is over
  volatile float own[64];      // fault: private_segment_fixed_size
  shared[thread] = own[thread] = x[thread];
  const unsigned long long word = board[thread]; // fault: it has no 8-byte load at agent scope
  // fault: it has no 8-byte store at agent scope
#if defined(__gfx942__) || defined(__gfx950__) || defined(__GFX12__) // elsewhere every store has that scope
  board[thread + 64] = word;
#endif
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");    // fault: it writes back or invalidates a cache
  x[thread] = shared[thread ^ 1] * own[thread ^ 1] + 1; // fault: it fuses a multiply and an add
  // fault: its ticket is not an atomic increment
  __sync_val_compare_and_swap(ticket, word, word >> 32); // fault: it has a compare-and-swap
  // fault: it is miscompiled
  asm volatile("v_cmp_eq_u32_e32 0, v0\n s_cbranch_vccz 0\n s_cselect_b32 s0, 0, 1" ::: "s0", "vcc");
  hold_registers<140>();
}
