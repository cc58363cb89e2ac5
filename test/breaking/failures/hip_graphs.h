/* With these declarations, which ROCm 5.2's headers lack, the library's code for graphs is tested on any
 * ROCm. */
#pragma once
#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>

#define GPU_HAS_GRAPHS 1
#if HIP_VERSION < 50300000
typedef struct hipUserObject *hipUserObject_t;
enum { hipUserObjectNoDestructorSync = 1, hipGraphUserObjectMove = 1 };
hipError_t hipUserObjectCreate(hipUserObject_t *made, void *data, hipHostFn_t destroy, unsigned references,
                               unsigned flags);
hipError_t hipUserObjectRelease(hipUserObject_t object, unsigned count);
hipError_t hipGraphRetainUserObject(hipGraph_t graph, hipUserObject_t object, unsigned count, unsigned flags);
#endif
