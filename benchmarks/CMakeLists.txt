# What `wavefold bench` cannot do, since the peer is a kernel that the vendor's compiler built.
if(NOT wavefold_platform STREQUAL "cpu")
  add_hip_program(user_code user_code.hip wavefold)
  add_hip_program(partition_and_sort partition_and_sort.hip wavefold)
endif()

if(TARGET wavefold_mpi)
  add_executable(ranks ranks.c)
  target_compile_definitions(ranks PRIVATE WITH_MPI)
  target_link_libraries(ranks PRIVATE wavefold::mpi)
endif()
