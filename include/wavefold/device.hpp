// What device code gets: wf::item, wf::work_group, wf::logical_group, random engines and distributions,
// WF_KERNEL and the fixed-width integers. On every platform, kernels may also use HIP's __shared__, atomics
// and maths functions. Namespace wf::detail, and names that end in an underscore, are private.
#ifndef WAVEFOLD_DEVICE_HPP
#define WAVEFOLD_DEVICE_HPP

#include "device/box_walker.hpp"
#include "device/distributions.hpp"
#include "device/work_group.hpp"

// After `__device__ void name(wf::item, ...)`, exports that function for wf_kernel_load.
#define WF_KERNEL(name) WF_NAMED_KERNEL_(wavefold_kernel_##name, name)

#endif
