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

include(../cmake/device_headers.cmake)

# ---- All that is written by hand. The build's tool links it too, for the primitives' descriptors.

set(folders base user config kernel runtime call primitives random sort distributed)
list(TRANSFORM folders APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_library(wavefold_core OBJECT ${sources} ${platform_sources} "${generated}/headers.c")
target_link_libraries(wavefold_core PRIVATE wavefold_internal)

# What takes the place of the vendor's objects on the CPU, and in the tool.
file(GLOB twins CONFIGURE_DEPENDS ../hip/vendor/twins/*.hip)
list(TRANSFORM twins REPLACE ".*/(.*)[.]hip" "\\1")
list(TRANSFORM twins REPLACE ".+" "NO_TWIN(wfi_\\0_twin)" OUTPUT_VARIABLE no_twins)
string(JOIN "\n" no_twins "#include <vendor/none.h>" ${no_twins} "")
file(CONFIGURE OUTPUT "${generated}/no_twins.c" CONTENT "${no_twins}")
add_library(wavefold_no_vendor OBJECT ../hip/vendor/none.c "${generated}/no_twins.c")
target_link_libraries(wavefold_no_vendor PRIVATE wavefold_internal)

# ---- Built-in tables and kernels.

function(add_embed_tool name)
  add_executable(${name} ${ARGN} embed/absent.c embed/list.c embed/main.c)
  target_link_libraries(${name} PRIVATE wavefold_core wavefold_no_vendor wavefold_internal ${private_libraries})
endfunction()

set(built_in_sources "${generated}/tables.c" "${generated}/built_ins.c")
if(wavefold_platform STREQUAL "cpu")
  add_embed_tool(wavefold_embed embed/cpu_kernels.c embed/known_limits.c)
  target_compile_definitions(wavefold_embed PRIVATE WFI_KERNEL_SHARDS=4)
  foreach(shard RANGE 3)
    list(APPEND built_in_sources "${generated}/kernels_${shard}.cpp")
    set_source_files_properties("${generated}/kernels_${shard}.cpp" PROPERTIES COMPILE_OPTIONS "${cpu_kernel_flags}")
  endforeach()
  set(vendor_parts $<TARGET_OBJECTS:wavefold_no_vendor>)
else()
  add_embed_tool(wavefold_embed embed/gpu_kernels.c jobs/jobs.c
                 embed/$<IF:$<STREQUAL:${wavefold_platform},amd>,amd,known>_limits.c)
  set(images "${generated}/images.bin")
  set_property(SOURCE "${generated}/built_ins.c" PROPERTY OBJECT_DEPENDS "${images}")
  include(../cmake/vendor_objects.cmake)
  set(vendor_parts ${vendor_object})
endif()
target_compile_definitions(wavefold_embed PRIVATE $<$<BOOL:${WAVEFOLD_FEW_BUILT_INS}>:WFI_FEW_BUILT_INS>)
if(wavefold_platform STREQUAL "amd") # for scripts/inspect_amd
  add_embed_tool(wavefold_listing EXCLUDE_FROM_ALL embed/listing.c embed/known_limits.c)
endif()

file(GLOB tables CONFIGURE_DEPENDS "${WAVEFOLD_CONFIGS}/*.json")
string(JOIN "," target_list ${wavefold_targets})
add_custom_command(
  OUTPUT "${generated}/embedded"
  BYPRODUCTS ${built_in_sources} ${images}
  COMMAND "${CMAKE_COMMAND}" -E env --unset=WAVEFOLD_COMPILE "WAVEFOLD_CACHE=${generated}/cache" ${embed_environment}
          $<TARGET_FILE:wavefold_embed> "${generated}" "${target_list}" ${tables}
  COMMAND "${CMAKE_COMMAND}" -E touch "${generated}/embedded"
  DEPENDS wavefold_embed ${tables}
  COMMENT "Making the built-in tables and kernels for ${target_list}"
  VERBATIM)
add_custom_target(wavefold_embedded DEPENDS "${generated}/embedded")

# ---- The library.

add_library(wavefold_built_ins OBJECT ${built_in_sources})
target_link_libraries(wavefold_built_ins PRIVATE wavefold_internal)
add_dependencies(wavefold_built_ins wavefold_embedded)

add_library(wavefold SHARED)
add_library(wavefold_static STATIC)
foreach(library wavefold wavefold_static)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:wavefold_core> $<TARGET_OBJECTS:wavefold_built_ins> ${vendor_parts})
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
