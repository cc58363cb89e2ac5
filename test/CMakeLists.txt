find_package(GTest REQUIRED)
include(GoogleTest)
set(CMAKE_CXX_EXTENSIONS OFF) # so that the standard is always named, which clang-tidy needs

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(wavefold_test_support STATIC ${support_sources})
target_link_libraries(wavefold_test_support PUBLIC wavefold::wavefold GTest::gtest)
# The reference must round after every operation. Little else repays the time to optimise it.
target_compile_options(wavefold_test_support PUBLIC -ffp-contract=off -O0)
set_source_files_properties(support/call.cpp support/items.cpp support/reference.cpp PROPERTIES COMPILE_OPTIONS -O2)

set(test_sources config primitives random runtime stress user_code)
list(TRANSFORM test_sources APPEND /*_test.cpp)
file(GLOB test_sources CONFIGURE_DEPENDS ${test_sources})
add_executable(wavefold_tests main.cpp primitives/typed_scans.c fuzz/bodies.cpp ${test_sources})
target_include_directories(wavefold_tests PRIVATE .)
set_source_files_properties(runtime/process_test.cpp stress/early_start_test.cpp user_code/cached_code_test.cpp
                            PROPERTIES COMPILE_DEFINITIONS "HOST_CXX=\"${CMAKE_CXX_COMPILER}\"")
target_include_directories(wavefold_tests SYSTEM PRIVATE "${WAVEFOLD_JANSSON_INCLUDE}")
target_link_libraries(wavefold_tests PRIVATE wavefold_test_support "${WAVEFOLD_JANSSON}")
target_link_options(wavefold_tests PRIVATE LINKER:--export-dynamic-symbol=end_earlier_kernel)
if(NOT wavefold_platform STREQUAL "cpu")
  file(GLOB gpu_test_sources CONFIGURE_DEPENDS gpu/*_test.cpp)
  target_sources(wavefold_tests PRIVATE ${gpu_test_sources})
  target_include_directories(wavefold_tests SYSTEM PRIVATE ${platform_includes})
  target_compile_definitions(wavefold_tests PRIVATE ${platform_definitions})
  target_link_libraries(wavefold_tests PRIVATE ${platform_libraries})
endif()
if(WAVEFOLD_SANITIZE)
  set(size_cap ENVIRONMENT WAVEFOLD_TEST_MAX_ITEMS=1048576) # 2^32 items would take minutes
  set_source_files_properties(logical_group_test.cpp PROPERTIES COMPILE_DEFINITIONS SANITIZED)
endif()
gtest_discover_tests(wavefold_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" NO_PRETTY_VALUES
                     DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300 ${size_cap})

add_executable(static_c99 runtime/static_c99.c)
target_link_libraries(static_c99 PRIVATE wavefold::wavefold_static)
target_compile_options(static_c99 PRIVATE -pedantic-errors)
set_target_properties(static_c99 PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
add_test(NAME static_c99 COMMAND static_c99)
set_tests_properties(static_c99 PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "WAVEFOLD_TABLES=;WAVEFOLD_CACHE=off")

# Other platforms' runtimes, and ThreadSanitizer, keep threads of their own after main's has ended.
if(wavefold_platform_name STREQUAL "cpu" AND NOT WAVEFOLD_SANITIZE)
  add_library(plug_in MODULE runtime/plug_in.c)
  target_link_libraries(plug_in PRIVATE wavefold::wavefold_static)
  target_link_options(plug_in PRIVATE LINKER:--exclude-libs,ALL) # unique symbols would hide an unloading
  find_package(Threads REQUIRED)
  add_executable(plug_in_host runtime/plug_in_host.c)
  target_link_libraries(plug_in_host PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  add_test(NAME plug_in COMMAND plug_in_host $<TARGET_FILE:plug_in>)
  set_tests_properties(plug_in PROPERTIES TIMEOUT 60 ENVIRONMENT "WAVEFOLD_TABLES=;WAVEFOLD_CPU_THREADS=3")
endif()

add_hip_program(real_engines random/real_engines.hip wavefold)
add_hip_program(real_lambda user_code/real_lambda.hip wavefold)
set(programs real_engines real_lambda)
if(NOT wavefold_platform STREQUAL "cpu")
  add_hip_program(own_error gpu/own_error.hip wavefold_static)
  list(APPEND programs own_error)
endif()
foreach(program IN LISTS programs)
  add_test(NAME ${program} COMMAND ${program})
  set_tests_properties(${program} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "WAVEFOLD_TABLES=")
endforeach()

# Built on request, with clang; fuzz/bodies.hpp says how.
foreach(fuzzer config_fuzzer table_fuzzer)
  add_executable(${fuzzer} EXCLUDE_FROM_ALL fuzz/${fuzzer}.cpp fuzz/bodies.cpp support/host.cpp)
  target_link_libraries(${fuzzer} PRIVATE wavefold::wavefold_static -fsanitize=fuzzer)
endforeach()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
