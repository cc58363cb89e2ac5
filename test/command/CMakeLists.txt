add_executable(wavefold_search_tests search_test.cpp contest_test.cpp)
target_link_libraries(wavefold_search_tests PRIVATE wavefold_command_parts GTest::gtest_main)
add_test(NAME command.search COMMAND wavefold_search_tests)

# The rest spoil kernels through the host's compiler, and expect a device.
if(NOT wavefold_platform STREQUAL "cpu")
  return()
endif()
find_program(WAVEFOLD_PYTEST NAMES pytest-3 pytest REQUIRED)
string(JOIN " " link_flags ${sanitizer_flags})
foreach(part arguments bench check compile files table tune report)
  add_test(NAME command.${part} COMMAND "${WAVEFOLD_PYTEST}" -q -p no:cacheprovider
                                        "${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py")
  set(environment "WAVEFOLD=$<TARGET_FILE:wavefold_command>" "CMAKE=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}"
                  "LINK_FLAGS=${link_flags}" PYTHONDONTWRITEBYTECODE=1)
  set_tests_properties(command.${part} PROPERTIES TIMEOUT 900 ENVIRONMENT "${environment}")
endforeach()
set_tests_properties(command.check PROPERTIES LABELS full)
if(WAVEFOLD_SANITIZE) # they spend their time in the compiler
  set_tests_properties(command.bench command.tune PROPERTIES LABELS full)
endif()

add_executable(watched watched.c)
target_compile_definitions(watched PRIVATE _GNU_SOURCE)
target_link_libraries(watched PRIVATE wavefold::wavefold)
set(watch "${WAVEFOLD_PYTEST}" -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/test_watch.py" -k)
add_test(NAME command.watch COMMAND ${watch} "not slow")
add_test(NAME command.watch_slowly COMMAND ${watch} slow)
set_tests_properties(command.watch command.watch_slowly
                     PROPERTIES TIMEOUT 900 ENVIRONMENT "${environment};WATCHED=$<TARGET_FILE:watched>")
set_tests_properties(command.watch_slowly PROPERTIES LABELS full)
if(WAVEFOLD_SANITIZE)
  set_tests_properties(command.watch PROPERTIES LABELS full)
endif()

if(TARGET particle_in_cell_mpi) # both ranks' 200 scatters, with the bits of an unwatched run
  add_test(NAME mpi.profile COMMAND wavefold_command profile -- "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 2
                                    ${MPIEXEC_PREFLAGS} $<TARGET_FILE:particle_in_cell_mpi>)
  set(ranks_environment ${mpirun_environment} ASAN_OPTIONS=detect_leaks=0 WAVEFOLD_CPU_THREADS=2 WAVEFOLD_TABLES=
                        "WAVEFOLD_CACHE=${PROJECT_BINARY_DIR}/mpi_kernels")
  set_tests_properties(mpi.profile PROPERTIES ENVIRONMENT "${ranks_environment}" TIMEOUT 600 RESOURCE_LOCK mpirun
                       PASS_REGULAR_EXPRESSION "3c3420da93815a05 shuffled.* 400 [^\n]*wf_mpi_parallel_scatter sum f64")
endif()

# One test of the tuner builds the library again.
set_property(TEST command.tune APPEND PROPERTY ENVIRONMENT "PYTEST_ADDOPTS=-k 'not rebuild'")
add_test(NAME command.rebuild COMMAND "${WAVEFOLD_PYTEST}" -q -p no:cacheprovider -k rebuild
                                      "${CMAKE_CURRENT_SOURCE_DIR}/test_tune.py")
set_tests_properties(command.rebuild PROPERTIES TIMEOUT 900 ENVIRONMENT "${environment}" LABELS full)
