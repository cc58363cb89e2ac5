// A kernel that breaks the rules, built with careless flags. Each fault named here must be found.
// fault: its wave has
// fault: it has no 16-byte load
// fault: it has no 16-byte store
// fault: its spin does not sleep
// fault: its waves do not use DPP
// fault: it flushes denormals
extern "C" __global__ void faulty(float *x, unsigned long long *board, unsigned *ticket) {
  const unsigned thread = __builtin_amdgcn_workitem_id_x();
  __shared__ float shared[64]; // fault: its static LDS is over
  volatile float own[64];      // fault: private_segment_fixed_size
  shared[thread] = own[thread] = x[thread];
  board[thread] = board[thread + 64];                   // fault: it has no 8-byte load at agent scope
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");    // fault: it writes back or invalidates a cache
  x[thread] = shared[thread ^ 1] * own[thread ^ 1] + 1; // fault: it fuses a multiply and an add
  // fault: its ticket is not an atomic increment
  __sync_val_compare_and_swap(ticket, thread, thread + 1); // fault: it has a compare-and-swap
}
