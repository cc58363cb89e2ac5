# Wavefold as its users get it. One plain build is enough for that.
if(NOT wavefold_platform STREQUAL "cpu" OR WAVEFOLD_SANITIZE)
  return()
endif()
find_program(WAVEFOLD_PYTEST NAMES pytest-3 pytest REQUIRED)
set(environment "BUILD=${PROJECT_BINARY_DIR}" "CMAKE=${CMAKE_COMMAND}" "CPACK=${CMAKE_CPACK_COMMAND}"
                "WAVEFOLD_LIBRARY=$<TARGET_FILE:wavefold>" "PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts"
                "BUILD_PLATFORM=${wavefold_platform_name}"
                WAVEFOLD_CACHE=off WAVEFOLD_TABLES= PYTHONDONTWRITEBYTECODE=1 ${mpirun_environment})
file(GLOB parts CONFIGURE_DEPENDS test_*.py)
foreach(part IN LISTS parts)
  string(REGEX REPLACE ".*/test_(.*)[.]py" "package.\\1" name "${part}")
  add_test(NAME ${name} COMMAND "${WAVEFOLD_PYTEST}" -q -rsf --tb=short -p no:cacheprovider "${part}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 ENVIRONMENT "${environment}")
endforeach()
set_tests_properties(package.fetch PROPERTIES LABELS full) # it builds the library again
set_tests_properties(package.tutorial PROPERTIES LABELS full) # it tunes; package.manual runs its programs

add_custom_target(refresh_abi python3 -B "${PROJECT_SOURCE_DIR}/scripts/abi.py" --refresh "$<TARGET_FILE:wavefold>"
                  VERBATIM)
