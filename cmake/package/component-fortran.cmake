# wavefold::fortran. A .mod file suits one compiler alone, so the user's own build compiles the module.
if(NOT CMAKE_Fortran_COMPILER_LOADED)
  string(APPEND wavefold_NOT_FOUND_MESSAGE " Enable the language Fortran before find_package(wavefold).")
elseif(NOT TARGET wavefold::fortran)
  get_target_property(_wavefold_include wavefold::wavefold INTERFACE_INCLUDE_DIRECTORIES)
  string(REGEX REPLACE "^[$]<BUILD_INTERFACE:([^>]*)>.*" "\\1" _wavefold_include "${_wavefold_include}")
  add_library(wavefold_fortran STATIC EXCLUDE_FROM_ALL "${_wavefold_include}/wavefold/wavefold.f90"
                                                       "${_wavefold_include}/wavefold/wavefold_arrays.f90"
                                                       "${_wavefold_include}/wavefold/wavefold_mpi.f90")
  set_target_properties(wavefold_fortran PROPERTIES POSITION_INDEPENDENT_CODE ON
                        Fortran_MODULE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/wavefold_modules")
  target_include_directories(wavefold_fortran INTERFACE "${CMAKE_CURRENT_BINARY_DIR}/wavefold_modules")
  target_link_libraries(wavefold_fortran PUBLIC wavefold::wavefold)
  add_library(wavefold::fortran ALIAS wavefold_fortran)
endif()
