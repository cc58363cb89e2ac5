# Sets WAVEFOLD_HIP_COMPILER, and rocm_hints to the prefix in which to look for the rest of that ROCm.

# pip's ROCm is inside a Python package, whose own command says where.
function(wavefold_find_pip_rocm result)
  get_filename_component(python_folder "${Python_EXECUTABLE}" DIRECTORY)
  find_program(rocm_sdk rocm-sdk HINTS ${python_folder} NO_CACHE)
  if(NOT rocm_sdk)
    return()
  endif()
  if(SKBUILD) # with these, pip hides the installed packages from a build
    set(isolation --unset=PYTHONPATH --unset=PYTHONNOUSERSITE)
  endif()
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env ${isolation} "${rocm_sdk}" path --root RESULT_VARIABLE failed
                  OUTPUT_VARIABLE root ERROR_VARIABLE complaint OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(failed)
    message(WARNING "pip's ROCm cannot be built with, and may need rocm[devel]. `rocm-sdk path --root` says:\n"
                    "${complaint}")
  else()
    set(${result} "${root}" PARENT_SCOPE)
  endif()
endfunction()

set(rocm_roots ${ROCM_PATH} $ENV{ROCM_PATH} $ENV{ROCM_HOME} $ENV{ROCM_ROOT} $ENV{HIP_PATH})
if(NOT rocm_roots AND WAVEFOLD_PLATFORM MATCHES "^(amd)?$")
  wavefold_find_pip_rocm(rocm_roots)
endif()

# A named ROCm comes before CMAKE_PREFIX_PATH and PATH, which may hold another.
find_program(WAVEFOLD_HIP_COMPILER NAMES amdclang++ hipcc NAMES_PER_DIR PATHS ${rocm_roots}
             PATH_SUFFIXES lib/llvm/bin llvm/bin bin NO_DEFAULT_PATH)
find_program(WAVEFOLD_HIP_COMPILER NAMES amdclang++ hipcc NAMES_PER_DIR PATHS /opt/rocm/bin
             DOC "amdclang++, hipcc, or another clang++ that compiles HIP")

set(rocm_hints ${rocm_roots})
if(WAVEFOLD_HIP_COMPILER)
  file(REAL_PATH "${WAVEFOLD_HIP_COMPILER}" compiler_prefix) # /usr/bin may link into one of several ROCms
  string(REGEX REPLACE "(/lib/llvm|/llvm)?/bin/[^/]*$" "" compiler_prefix "${compiler_prefix}")
  list(APPEND rocm_hints "${compiler_prefix}")
endif()
