# Gives CTest the cases of wavefold_tests. The gate leaves out those with the label `full`; see docs/testing.md.

# A row of these is one kernel. On the CPU they are compiled beforehand, in batches.
set(kernel_rows "*/Kernel.*:*Rounds/*Property.*")
set(full_rows "Full*")
set(slow_cases "ParallelFor.VisitsMoreThanTwoToThe32ItemsOnce:All/UserTypes.OfSixtyFourBytes/table")
string(APPEND slow_cases ":StructTiles/1.Segmented*:StructTiles/2.*")
if(WAVEFOLD_SANITIZE) # These spend their time in the compiler, and the gate runs them without a sanitizer.
  string(APPEND full_rows ":Types/Kernel.*:Methods/Kernel.*:Rounds/Property.*")
  string(APPEND slow_cases ":Conversions/Kernel.*:*/UserTypes.*:StructTiles*:*/Conversion.*:Floats/Answer.*:*/RandomLaws.*"
         ":RandomValues.*:*/RandomLaunch.*:CachedCode*:EverydayCode.*:PortableCode.*:SharedHeaders.*:CompileErrors.*:Order.*Large*")
endif()

function(add_cases name filter)
  set(properties TIMEOUT 900 ${ARGN})
  if(NOT WAVEFOLD_TEST_SHARDS)
    gtest_discover_tests(wavefold_tests TEST_FILTER "${filter}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" NO_PRETTY_VALUES
                         DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES ${properties})
    return()
  endif()
  foreach(shard RANGE 1 ${WAVEFOLD_TEST_SHARDS})
    math(EXPR index "${shard} - 1")
    add_test(NAME ${name}.${shard} COMMAND wavefold_tests "--gtest_filter=${filter}"
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(${name}.${shard} PROPERTIES ${properties})
    set_property(TEST ${name}.${shard} APPEND PROPERTY ENVIRONMENT GTEST_TOTAL_SHARDS=${WAVEFOLD_TEST_SHARDS}
                                                                   GTEST_SHARD_INDEX=${index})
  endforeach()
endfunction()

function(add_kernel_rows name filter)
  if(wavefold_platform STREQUAL "cpu")
    set(compiler ENVIRONMENT "WAVEFOLD_CXX=${remembering_compiler}")
    add_test(NAME ${name}.batch COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/support/batch_kernels.py"
                                        "${remembered_kernels}" $<TARGET_FILE:wavefold_tests> "${filter}")
    set_tests_properties(${name}.batch PROPERTIES ${compiler} ${ARGN})
    list(APPEND ARGN ${compiler} DEPENDS ${name}.batch)
  endif()
  add_cases(${name} "${filter}" ${ARGN})
endfunction()

add_cases(cases "-${kernel_rows}:${full_rows}:${slow_cases}")
add_cases(slow_cases "${slow_cases}" LABELS full)
add_kernel_rows(kernels "${kernel_rows}-${full_rows}:${slow_cases}")
add_kernel_rows(more_kernels "${full_rows}" LABELS full)
