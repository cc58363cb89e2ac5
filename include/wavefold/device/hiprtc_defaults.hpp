// hipRTC gets this before users' text. It makes a function with no __device__ mark device code too, as it is
// for NVRTC and on the CPU.
#pragma once
#pragma clang force_cuda_host_device begin
