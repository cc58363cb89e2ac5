add_executable(wavefold_search_tests search_test.cpp)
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

# One test of the tuner builds the library again.
set_property(TEST command.tune APPEND PROPERTY ENVIRONMENT "PYTEST_ADDOPTS=-k 'not rebuild'")
add_test(NAME command.rebuild COMMAND "${WAVEFOLD_PYTEST}" -q -p no:cacheprovider -k rebuild
                                      "${CMAKE_CURRENT_SOURCE_DIR}/test_tune.py")
set_tests_properties(command.rebuild PROPERTIES TIMEOUT 900 ENVIRONMENT "${environment}" LABELS full)
