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
__device__ inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __uint128_t{a} * b >> 64;
}

__device__ inline float fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
__device__ inline double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }

#define OCML_1(name, function, T) \
  extern "C" __device__ T function(T); \
  __device__ inline T name(T x) { return function(x); }
#define OCML_2(name, function, T) \
  extern "C" __device__ T function(T, T); \
  __device__ inline T name(T x, T y) { return function(x, y); }
#define OCML_SINCOS(name, function, T) \
  extern "C" __device__ T function(T, __attribute__((opencl_private)) T *); \
  __device__ inline void name(T x, T *sine, T *cosine) { \
    T result; \
    *sine = function(x, (__attribute__((opencl_private)) T *)&result); \
    *cosine = result; \
  }
OCML_1(logf, __ocml_log_f32, float)
OCML_1(log, __ocml_log_f64, double)
OCML_1(sqrtf, __ocml_sqrt_f32, float)
OCML_1(sqrt, __ocml_sqrt_f64, double)
OCML_2(fmaxf, __ocml_fmax_f32, float)
OCML_2(fmax, __ocml_fmax_f64, double)
OCML_2(fminf, __ocml_fmin_f32, float)
OCML_2(fmin, __ocml_fmin_f64, double)
OCML_SINCOS(sincospif, __ocml_sincospi_f32, float)
OCML_SINCOS(sincospi, __ocml_sincospi_f64, double)

// Other distributions name these, and no inspected kernel calls them.
__device__ float ceilf(float), expf(float);
__device__ double ceil(double), copysign(double, double), erfc(double), exp(double), fabs(double),
    floor(double), log1p(double);

// Nor these, which the users' prelude only brings into namespace std.
__device__ void abs(), acos(), acosh(), asin(), asinh(), atan(), atan2(), atanh(), cbrt(), cos(), cosh(),
    erf(), exp2(), expm1(), fdim(), fmod(), frexp(), hypot(), isfinite(), isinf(), isnan(), ldexp(), lgamma(),
    llround(), log10(), log2(), logb(), lround(), memcpy(), memset(), modf(), nearbyint(), nextafter(), pow(),
    printf(), remainder(), rint(), round(), signbit(), sin(), sinh(), tan(), tanh(), tgamma(), trunc();
