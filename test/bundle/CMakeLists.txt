add_executable(bundle_sample sample.c)
target_link_libraries(bundle_sample PRIVATE wavefold::wavefold)
add_executable(bundle_every_call every_call.cpp)
target_link_libraries(bundle_every_call PRIVATE wavefold_known_calls)
target_compile_options(bundle_every_call PRIVATE -O0)

# These take the host's compiler away, and expect a device.
if(NOT wavefold_platform_name STREQUAL "cpu" OR WAVEFOLD_SANITIZE)
  return()
endif()
find_program(WAVEFOLD_PYTEST NAMES pytest-3 pytest REQUIRED)
set(environment "PROGRAMS=$<TARGET_FILE_DIR:wavefold_command>" "LIBRARY=$<TARGET_SONAME_FILE:wavefold>"
                "CXX=${CMAKE_CXX_COMPILER}" "MPIEXEC=${MPIEXEC_EXECUTABLE}" ${mpirun_environment} PYTHONDONTWRITEBYTECODE=1)
foreach(part command format shared_cache every_call)
  add_test(NAME bundle.${part} COMMAND "${WAVEFOLD_PYTEST}" -q -rs -p no:cacheprovider
                                       "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py")
  set_tests_properties(bundle.${part} PROPERTIES TIMEOUT 1800 ENVIRONMENT "${environment}")
endforeach()
set_tests_properties(bundle.every_call PROPERTIES LABELS full RESOURCE_LOCK mpirun)
