# Python cannot load a sanitized library. For a GPU, docs/python.md gives the command.
if(NOT wavefold_platform STREQUAL "cpu" OR WAVEFOLD_SANITIZE)
  return()
endif()
find_program(WAVEFOLD_PYTEST NAMES pytest-3 pytest REQUIRED)
set(pytest "${WAVEFOLD_PYTEST}" -q -rs -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}")
add_test(NAME python COMMAND ${pytest} -m "not full")
add_test(NAME python.full COMMAND ${pytest} -m full)
set(environment "PYTHONPATH=${PROJECT_SOURCE_DIR}/python" "WAVEFOLD_LIBRARY=$<TARGET_FILE:wavefold>"
                "WAVEFOLD_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache" WAVEFOLD_TABLES= PYTHONDONTWRITEBYTECODE=1)
set_tests_properties(python python.full PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
set_tests_properties(python.full PROPERTIES TIMEOUT 1800 LABELS full)
