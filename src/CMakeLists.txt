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
    arguments.h types.hpp operators.hpp block.hpp pack.hpp source.hpp shared_tile.hpp tile_io.hpp block_reduce.hpp
    block_scan.hpp lone_tile.hpp lone_scan.hpp board.hpp tickets.hpp tile_totals.hpp scan.hpp reduce.hpp
    adjacent_difference.hpp select_rules.hpp select.hpp segment_plan.hpp staged_runs.hpp shares.hpp segments.hpp)
set(user_library_headers
    ${platform_user_headers} ${device}/launch_abi.h ${device}/signature.hpp ${device}/integers.hpp ${device}/item.hpp
    ${device}/logical_group.hpp ${device}/box_walker.hpp ${device}/platform_maths.hpp ${device}/philox.hpp
    ${device}/congruential.hpp ${device}/engines.hpp ${device}/poisson.hpp ${device}/distributions.hpp
    ${device}.hpp user_code.hpp user_constants.hpp)
set(random_library_headers random_arguments.h random_set_up.hpp random_draw.hpp random_generate.hpp)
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
  architectures.c config.c config_text.c definitions.c error.c files.c primitives.c structs.c text.c types.c
  kernel/cache.c kernel/key.c kernel/library.c random/key.c random/kinds.c table/read.c table/table.c table/write.c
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
  arrays.c call.c check.c launch.c memory.c queue.c range.c report.c scratch.c timer.c table/stack.c
  kernel/declarations.c kernel/image.c kernel/named.c kernel/registry.c kernel/signature.c kernel/user_source.c
  adjacent_difference.c parallel_for.c reduce.c scan.c segments.c select.c sort.c ../hip/vendor/sort_by_type.cpp
  random/checkpoint.c random/distribution.c random/engines.c random/generate.c
  share/agreed.c share/combining.c share/difference.c share/steps.c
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
# Never unloaded: its threads and its graphs' destructors may outlast a dlclose.
target_link_options(wavefold PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${exports}"
                    "LINKER:-z,nodelete")
set_target_properties(wavefold PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH_USE_LINK_PATH ON)
