function(add_example name expected)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE wavefold::wavefold)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${name}.h") # what the program shares with its device code
    wavefold_embed_headers(${name} shared_headers HEADERS ${name}.h)
  endif()
  add_test(NAME example.${name} COMMAND ${name})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}"
                                                  SKIP_REGULAR_EXPRESSION WF_ERROR_NO_DEVICE)
endfunction()

# The same output from one process, and from NAME_mpi on any number of ranks.
function(add_spread_example name expected)
  add_example(${name} "${expected}")
  if(NOT TARGET wavefold_mpi)
    return()
  endif()
  add_executable(${name}_mpi ${name}.c)
  target_compile_definitions(${name}_mpi PRIVATE WITH_MPI)
  target_link_libraries(${name}_mpi PRIVATE wavefold::mpi)
  foreach(ranks 1 2 3 5 8)
    add_mpi_test(mpi.${name}.${ranks} ${ranks} ${name}_mpi)
    set_tests_properties(mpi.${name}.${ranks} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}"
                                                           FAIL_REGULAR_EXPRESSION "the host differ")
  endforeach()
  set_tests_properties(mpi.${name}.1 mpi.${name}.2 mpi.${name}.5 mpi.${name}.8 PROPERTIES LABELS full)
endfunction()

# It runs as a graph where the platform has them. Its log must show no compiled kernel but wf_parallel_for's.
function(add_graph_example name expected)
  if(WAVEFOLD_FEW_BUILT_INS)
    add_example(${name} "${expected}")
  else()
    add_example(${name} "wf_lower_bound[^\n]*kernel built in.*${expected}")
    set_tests_properties(example.${name} PROPERTIES ENVIRONMENT "WAVEFOLD_LOG=1;WAVEFOLD_TABLES="
                         FAIL_REGULAR_EXPRESSION "wavefold: wf_[^p][^\n]*kernel (compiled|from the cache)")
  endif()
  if(NOT wavefold_platform STREQUAL "cpu")
    target_compile_definitions(${name} PRIVATE ${platform_definitions}
                                               $<IF:$<STREQUAL:${wavefold_platform},nvidia>,WITH_CUDA,WITH_HIP>)
    target_include_directories(${name} SYSTEM PRIVATE ${platform_includes})
    target_link_libraries(${name} PRIVATE ${platform_libraries})
  endif()
endfunction()

add_executable(interleaved_bits interleaved_bits.c) # it writes without end, so it is no test
target_link_libraries(interleaved_bits PRIVATE wavefold::wavefold)

add_example(csr_offsets "offsets: 0 3 4 8 9 14 14 16 22")
add_example(saxpy "sum to 1000000000000\n")
add_example(softmax "each of 40 rows sums to 1.0000\n")
add_example(stencil "makes 750000\n")
add_example(csr_times_vector "y: 1 3 6 10 15 21 28 36 45 55")
add_example(particles "near 6.0. 0 particles differ") # a semicolon would make it a choice of two
# These bits are from a sequential program that sums in the pairwise order. Every platform must match them.
add_spread_example(conjugate_gradient "step 26: squared residual 0x1.5d60ec9137832p-55 ")
add_spread_example(monte_carlo "pi is near 3.14 .0x1.9212ea2f7700bp") # the bits that one process gets
# These are from a sequential program with math.fsum.
add_spread_example(particle_in_cell "3c3420da93815a05 in order, 3c3420da93815a05 shuffled")
add_example(recurrence "derangements: 0 1 2 9 44 265 1854 14833 133496 1334961 14684570 176214841")
add_graph_example(cell_lists "leave 7864 particles in the box.*: 0:1427 713:2011 1719:2044 2743:2051 3768:2046 4791:2056 5817:2043 6840:2047\n")
add_graph_example(triplets_to_csr "make 5551 entries.*make 3697 entries\n")
