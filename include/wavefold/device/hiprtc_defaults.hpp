// hipRTC gets this before users' text. It makes a function with no __device__ mark device code too, as it is
// for NVRTC and on the CPU.
#pragma once
#pragma clang force_cuda_host_device begin

// Unlike the flag, this leaves the kernel's own header alone, and gives way to the pragma in rounded_product.
#ifdef WF_ALLOW_FMA_
#pragma clang fp contract(fast)
#endif
