# What `wavefold bench` cannot do, since the peer is a kernel that the vendor's compiler built.
if(NOT wavefold_platform STREQUAL "cpu")
  add_hip_program(user_code user_code.hip wavefold)
  add_hip_program(scatter scatter.hip wavefold)
  add_hip_program(partition partition.hip wavefold)
  add_hip_program(sorts sorts.hip wavefold)
  set_target_properties(sorts PROPERTIES EXCLUDE_FROM_ALL ON) # the vendor's sorts take minutes to compile

  # Some 180 instances of the vendor's templates take minutes, so this is built only when asked for.
  set(twin_objects)
  foreach(name difference find reduce scan segmented_reduce select)
    add_custom_command(
      OUTPUT twin_${name}.o
      COMMAND ${vendor_compiler} "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/tuning" -c
              "${CMAKE_CURRENT_SOURCE_DIR}/twins/${name}.hip" -o twin_${name}.o
      DEPENDS twins/${name}.hip twins/twins.hpp ../tuning/measure/twins.h ../tuning/measure/user_code.h
      VERBATIM)
    list(APPEND twin_objects twin_${name}.o)
  endforeach()
  add_executable(wavefold_with_twins EXCLUDE_FROM_ALL ../tuning/main.c ${twin_objects})
  set_target_properties(wavefold_with_twins PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(wavefold_with_twins PRIVATE wavefold_command_parts ${platform_libraries})
else()
  add_executable(cpu_sort cpu_sort.cpp)
  target_link_libraries(cpu_sort PRIVATE wavefold::wavefold)
endif()

add_executable(in_place in_place.c)
target_link_libraries(in_place PRIVATE wavefold::wavefold)

if(TARGET wavefold_mpi)
  add_executable(ranks ranks.c)
  target_compile_definitions(ranks PRIVATE WITH_MPI)
  target_link_libraries(ranks PRIVATE wavefold::mpi)
endif()
