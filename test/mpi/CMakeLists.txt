if(NOT TARGET wavefold_mpi)
  add_test(NAME mpi.calls COMMAND "${CMAKE_COMMAND}" -E echo "skipped: this build has no MPI")
  set_tests_properties(mpi.calls PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()

join_tests(sources "${CMAKE_CURRENT_SOURCE_DIR}")
add_executable(wavefold_mpi_tests main.cpp ${sources})
target_link_libraries(wavefold_mpi_tests PRIVATE wavefold::mpi wavefold_test_support)
target_compile_definitions(wavefold_mpi_tests PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
add_mpi_test(mpi.calls 5 wavefold_mpi_tests)
if(WAVEFOLD_SANITIZE) # the examples go more quickly through libwavefold_mpi
  set_tests_properties(mpi.calls PROPERTIES LABELS full)
endif()
