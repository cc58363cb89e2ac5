find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(wavefold_tests main.cpp ${test_sources})
target_include_directories(wavefold_tests SYSTEM PRIVATE "${WAVEFOLD_JANSSON_INCLUDE}")
target_link_libraries(wavefold_tests PRIVATE wavefold::wavefold GTest::gtest "${WAVEFOLD_JANSSON}")
# The reference must round after every operation. Little else repays the time to optimise it.
target_compile_options(wavefold_tests PRIVATE -ffp-contract=off -O0)
file(GLOB hot_sources support/items.cpp support/reference.cpp)
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS -O2)
gtest_discover_tests(wavefold_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" NO_PRETTY_VALUES
                     DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
