# Checks that try to break the library; docs/testing.md describes them. They link it statically, to reach
# what it does not export.
add_library(wavefold_known_calls STATIC calls.cpp)
target_link_libraries(wavefold_known_calls PUBLIC wavefold::wavefold_static PRIVATE GTest::gtest)
target_compile_options(wavefold_known_calls PRIVATE -ffp-contract=off -O1)
set(environment "WAVEFOLD_TABLES=" "WAVEFOLD_CACHE=${CMAKE_CURRENT_BINARY_DIR}/kernels")

add_executable(wavefold_soak soak/insides.c soak/main.cpp soak/neighbour.cpp soak/round.cpp soak/worker.cpp)
target_link_libraries(wavefold_soak PRIVATE wavefold_known_calls wavefold_internal)
target_compile_definitions(wavefold_soak PRIVATE "SOAK_ON_GPU=$<IN_LIST:${wavefold_platform},amd$<SEMICOLON>nvidia>")
target_compile_options(wavefold_soak PRIVATE -O1)
add_test(NAME breaking.soak COMMAND wavefold_soak --calls=8000 --largest=262144 --rounds=1 --patience=240)
set_tests_properties(breaking.soak PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment};WAVEFOLD_CPU_SCHEDULE=1")
