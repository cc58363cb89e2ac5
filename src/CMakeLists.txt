find_package(Threads REQUIRED)
find_library(WAVEFOLD_JANSSON jansson REQUIRED)
find_path(WAVEFOLD_JANSSON_INCLUDE jansson.h REQUIRED)
find_path(WAVEFOLD_XXHASH_INCLUDE xxhash.h REQUIRED)

set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
set(private_libraries ${platform_libraries} "${WAVEFOLD_JANSSON}" Threads::Threads m)

add_library(wavefold_internal INTERFACE)
target_include_directories(wavefold_internal INTERFACE . ../hip ../include "${generated}")
target_include_directories(wavefold_internal SYSTEM INTERFACE ${platform_includes} "${WAVEFOLD_JANSSON_INCLUDE}"
                                                              "${WAVEFOLD_XXHASH_INCLUDE}")
target_compile_definitions(wavefold_internal INTERFACE _GNU_SOURCE "WAVEFOLD_VERSION=\"${PROJECT_VERSION}\""
                                                       ${platform_definitions})

# ---- The kernels' source, in the order in which each header needs the others.

set(device "${PROJECT_SOURCE_DIR}/include/wavefold/device")
list(TRANSFORM platform_headers PREPEND "${device}/")
list(TRANSFORM platform_user_headers PREPEND "${device}/")
set(kernel_library_headers
    ${device}/base.hpp ${platform_headers} ${device}/wave.hpp
    core/arguments.h core/types.hpp core/operators.hpp tile/block.hpp core/pack.hpp tile/source.hpp tile/shared_tile.hpp
    tile/tile_io.hpp tile/block_reduce.hpp
    tile/block_scan.hpp tile/serial_tile.hpp tile/serial_scan.hpp grid/tagged_slots.hpp grid/report.hpp grid/tickets.hpp
    grid/tile_totals.hpp primitives/scan.hpp primitives/reduce.hpp
    primitives/adjacent_difference.hpp primitives/select_rules.hpp primitives/select.hpp primitives/segment_plan.hpp
    primitives/segment_check.hpp
    primitives/short_segments.hpp primitives/distributed.hpp primitives/segments.hpp)
set(user_library_headers
    ${platform_user_headers} ${device}/launch_abi.h ${device}/signature.hpp ${device}/integers.hpp ${device}/item.hpp
    ${device}/logical_group.hpp ${device}/box_walker.hpp ${device}/platform_maths.hpp ${device}/philox.hpp
    ${device}/congruential.hpp ${device}/engines.hpp ${device}/poisson.hpp ${device}/distributions.hpp
    ${device}.hpp user/user_code.hpp user/user_constants.hpp)
set(random_library_headers random/arguments.h random/set_up.hpp random/draw.hpp random/generate.hpp)
foreach(library kernel_library user_library random_library)
  list(TRANSFORM ${library}_headers PREPEND "${PROJECT_SOURCE_DIR}/hip/" REGEX "^[^/]")
  string(JOIN "," header_list ${${library}_headers})
  add_custom_command(
    OUTPUT "${generated}/${library}.hpp"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${generated}/${library}.hpp" "-DHEADERS=${header_list}" -P
            "${PROJECT_SOURCE_DIR}/cmake/join_headers.cmake"
    DEPENDS ${${library}_headers} "${PROJECT_SOURCE_DIR}/cmake/join_headers.cmake"
    VERBATIM)
  set_property(SOURCE kernel/library.c APPEND PROPERTY OBJECT_DEPENDS "${generated}/${library}.hpp")
endforeach()

# ---- What needs no device: tables, configs and the way from key to code object.

add_library(
  wavefold_core OBJECT
  config/architectures.c config/config.c config/config_text.c user/registry.c base/error.c base/files.c
  primitives/list.c base/structs.c base/text.c user/tokens.c user/types.c
  kernel/cache.c kernel/cache_folder.c user/includes.c user/inputs.c
  kernel/key.c kernel/library.c random/key.c random/kinds.c config/table_read.c config/table.c
  config/table_write.c
  ${platform_compiler_sources})
target_link_libraries(wavefold_core PRIVATE wavefold_internal)

# ---- Built-in tables and kernels.

add_executable(wavefold_embed embed/main.c embed/list.c $<TARGET_OBJECTS:wavefold_core>)
target_link_libraries(wavefold_embed PRIVATE wavefold_internal ${private_libraries})
set(built_in_sources "${generated}/tables.c" "${generated}/built_ins.c")
if(wavefold_platform STREQUAL "cpu")
  target_sources(wavefold_embed PRIVATE embed/cpu_kernels.c)
  target_compile_definitions(wavefold_embed PRIVATE WFI_KERNEL_SHARDS=4)
  foreach(shard RANGE 4)
    list(APPEND built_in_sources "${generated}/kernels_${shard}.cpp")
    set_source_files_properties("${generated}/kernels_${shard}.cpp" PROPERTIES COMPILE_OPTIONS "${cpu_kernel_flags}")
  endforeach()
else()
  target_sources(wavefold_embed PRIVATE embed/gpu_kernels.c)
  include(../cmake/vendor_objects.cmake)
endif()

if(wavefold_platform STREQUAL "amd") # for scripts/inspect_amd
  add_executable(wavefold_listing EXCLUDE_FROM_ALL embed/main.c embed/list.c embed/listing.c
                                  $<TARGET_OBJECTS:wavefold_core>)
  target_link_libraries(wavefold_listing PRIVATE wavefold_internal ${private_libraries})
endif()

file(GLOB tables CONFIGURE_DEPENDS "${WAVEFOLD_CONFIGS}/*.json")
string(JOIN "," target_list ${wavefold_targets})
add_custom_command(
  OUTPUT ${built_in_sources}
  COMMAND "${CMAKE_COMMAND}" -E env "WAVEFOLD_CACHE=${generated}/cache" $<TARGET_FILE:wavefold_embed> "${generated}"
          "${target_list}" ${tables}
  DEPENDS wavefold_embed ${tables}
  COMMENT "Making the built-in tables and kernels for ${target_list}"
  VERBATIM)

# ---- The library.

add_library(
  wavefold_calls OBJECT
  call/arrays.c call/call.c call/check.c call/init.c call/launch.c runtime/faults.c runtime/memory.c runtime/queue.c primitives/range.c call/report.c
  runtime/scratch.c runtime/timer.c config/table_stack.c
  user/parameters.c user/type_sources.c kernel/image.c primitives/named_kernel.c kernel/registry.c kernel/signature.c user/source.c
  primitives/adjacent_difference.c primitives/parallel_for.c primitives/reduce.c primitives/scan.c primitives/segments.c
  primitives/select.c primitives/sort.c ../hip/vendor/sort_by_type.cpp
  random/checkpoint.c random/distribution.c random/engines.c random/generate.c random/spacing.c runtime/turns.c
  distributed/agreed.c distributed/combining.c distributed/difference.c distributed/steps.c
  ${platform_sources} ${built_in_sources})
target_link_libraries(wavefold_calls PRIVATE wavefold_internal)

add_library(wavefold SHARED)
add_library(wavefold_static STATIC)
foreach(library wavefold wavefold_static)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:wavefold_core> $<TARGET_OBJECTS:wavefold_calls> ${vendor_object})
  target_link_libraries(${library} PRIVATE ${private_libraries} stdc++)
  target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                                  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  set_target_properties(${library} PROPERTIES OUTPUT_NAME wavefold LINKER_LANGUAGE C)
  add_library(wavefold::${library} ALIAS ${library})
  if(vendor_object)
    add_dependencies(${library} wavefold_vendor)
  endif()
endforeach()
set(exports exports.map)
if(wavefold_platform_name STREQUAL "hip-cpu")
  set(exports platform/hip_cpu/exports.map)
  target_compile_definitions(wavefold INTERFACE WAVEFOLD_HIP_CPU)
  target_compile_definitions(wavefold_static INTERFACE WAVEFOLD_HIP_CPU)
endif()
target_link_options(wavefold PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${exports}")
set_target_properties(wavefold PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH_USE_LINK_PATH ON)
