/* Your own kernels. <wavefold/device.hpp> is included in their source automatically. */
#ifndef WAVEFOLD_KERNELS_H
#define WAVEFOLD_KERNELS_H

#include <wavefold/primitives.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The last dimension varies fastest. With `local` all zero the library picks the groups, and any size
 * runs. Otherwise it is an nd-range, and each `local` divides its `global`. A zero size runs nothing. */
typedef struct wf_range {
  size_t struct_size;
  uint32_t dimensions;   /* 1 to 3 */
  uint32_t shared_bytes; /* for each group of an nd-range, at item.shared_memory() */
  size_t global[3], offset[3], local[3];
} wf_range;

/* In C, a range in place: WF_RANGE(.dimensions = 2, .global = {rows, columns}). */
#define WF_RANGE(...) (&(const wf_range){.struct_size = sizeof(wf_range), __VA_ARGS__})

/* Runs `functor`, a lambda (wf::item it, ...), for each index of the range. `device_n` applies only to a
 * plain range of one dimension. */
wf_status wf_parallel_for(wf_queue *queue, const wf_range *range, const wf_function *functor,
                          const wf_options *options);

/* A named kernel, usable on any queue of its device:
 *   __device__ void saxpy(wf::item it, float a, const float *x, float *y) { ... }
 * To precompile it, include the header and add WF_KERNEL(saxpy); `wavefold compile FILE -o IMAGE`
 * makes the image. */
typedef struct wf_kernel wf_kernel;

/* Compiles the function `name` in `source`. `flags`, such as "-DN=4 -Iinclude", may be NULL. */
wf_status wf_kernel_compile(wf_queue *queue, const char *name, const char *source, const char *flags,
                            wf_kernel **kernel);
/* Loads the kernel `name` from the bytes of an image. */
wf_status wf_kernel_load(wf_queue *queue, const char *name, const void *image, size_t bytes,
                         wf_kernel **kernel);
/* Work that is already queued, or captured in a graph, still runs. */
void wf_kernel_destroy(wf_kernel *kernel);
/* Like wf_parallel_for, with a named kernel and its arguments. */
wf_status wf_parallel_for_kernel(wf_queue *queue, const wf_range *range, wf_kernel *kernel,
                                 const wf_arg *args, size_t arg_count, const wf_options *options);

/* What `wavefold compile` does; it needs no device. `file_name` is for messages, and headers in its folder
 * are found. With `arch` NULL it is device 0's, or else the first that the library was built for. */
wf_status wf_image_compile(const char *arch, const char *file_name, const char *source, const char *flags,
                           void **image, size_t *bytes);
void wf_image_free(void *image);

/* Loads kernels that `wavefold bundle` recorded, for the whole process. The bytes are copied. A bundle from
 * another release is accepted, but its kernels are not used. WAVEFOLD_BUNDLES loads bundles from files. */
wf_status wf_bundle_load(const void *bundle, size_t bytes);

/* Private: wf::parallel_for's way into the library. */
wf_status wf_parallel_for_native_(wf_queue *queue, const wf_range *range, const char *platform,
                                  void (*entry)(void), const wf_arg *functor, const wf_options *options);

#ifdef __cplusplus
}
#endif
#endif
