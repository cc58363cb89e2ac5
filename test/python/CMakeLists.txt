# Python cannot load a sanitized library. For a GPU, docs/python.md gives the command.
if(NOT wavefold_platform STREQUAL "cpu" OR WAVEFOLD_SANITIZE)
  return()
endif()
find_program(WAVEFOLD_PYTEST NAMES pytest-3 pytest REQUIRED)
add_test(NAME python COMMAND "${WAVEFOLD_PYTEST}" -q -rs -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}")
set(environment "PYTHONPATH=${PROJECT_SOURCE_DIR}/python" "WAVEFOLD_LIBRARY=$<TARGET_FILE:wavefold>"
                "WAVEFOLD_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache" WAVEFOLD_TABLES= PYTHONDONTWRITEBYTECODE=1)
set_tests_properties(python PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
