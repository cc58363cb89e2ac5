add_library(wavefold_mpi SHARED arithmetic.c bins.c calls.c collective.c gather.c merge.c ranks.c)
add_library(wavefold::mpi ALIAS wavefold_mpi)
target_link_libraries(wavefold_mpi PUBLIC wavefold::wavefold MPI::MPI_C PRIVATE "$<BUILD_INTERFACE:wavefold_internal>" m)
# Totals must round as in the kernels, whatever flags a parent project has.
target_compile_options(wavefold_mpi PRIVATE -fno-fast-math -ffp-contract=off)
target_link_options(wavefold_mpi PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/../exports.map")
set_target_properties(wavefold_mpi PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
