// The few names that the kernels take from hipRTC's own header, for a clang that has no ROCm beside it.
#define __HIPCC_RTC__
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))

struct builtin_index {
  unsigned x;
};
#define threadIdx (builtin_index{__builtin_amdgcn_workitem_id_x()})
#define blockIdx (builtin_index{__builtin_amdgcn_workgroup_id_x()})

__device__ inline unsigned __umulhi(unsigned a, unsigned b) { return 1ULL * a * b >> 32; }
__device__ inline unsigned long long __ballot(bool vote) { return __builtin_amdgcn_ballot_w64(vote); }
__device__ inline void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// The distributions name these, and no inspected kernel calls them.
__device__ float expf(float), fmaxf(float, float), fminf(float, float), logf(float), sqrtf(float);
__device__ double ceil(double), copysign(double, double), erfc(double), exp(double), fabs(double),
    floor(double), fmax(double, double), fmin(double, double), log(double), log1p(double), sqrt(double);
__device__ void sincospi(double, double *, double *), sincospif(float, float *, float *);
