# What the vendor's compiler builds for the library: its scans, sorts and random states. Sets vendor_object.

# The rest of the arguments are the headers that it depends on.
function(add_vendor_object name source flags)
  set(folder "${PROJECT_SOURCE_DIR}/hip/vendor")
  list(TRANSFORM ARGN PREPEND "${folder}/" REGEX "^[^/]")
  add_custom_command(
    OUTPUT ${name}.o
    COMMAND ${vendor_compiler} ${flags} "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/hip"
            -c "${folder}/${source}" -o ${name}.o
    DEPENDS "${folder}/${source}" ${ARGN}
    COMMENT "Compiling hip/vendor/${source} ${flags}"
    VERBATIM)
  set(vendor_object ${vendor_object} "${CMAKE_CURRENT_BINARY_DIR}/${name}.o" PARENT_SCOPE)
endfunction()

if(WAVEFOLD_VENDOR_SORT)
  set(sort_keys int32_t uint32_t int64_t uint64_t)
  set(sort_flags -DWFI_VENDOR_SORT)
  if(wavefold_platform STREQUAL "amd")
    file(STRINGS "${WAVEFOLD_ROCPRIM_INCLUDE}/rocprim/device/device_radix_sort.hpp" tickets
         REGEX "atomic_block_id|ordered_block_id|ordered_bid")
    if(tickets)
      list(APPEND sort_flags -DWFI_SORT_TAKES_TICKETS)
    endif()
  else()
    list(APPEND sort_keys float double)
  endif()
endif()

set(twin_headers twin.h twin.hpp with_thrust.hpp own_errors.hpp own_memset.hpp "${PROJECT_SOURCE_DIR}/hip/core/arguments.h")
add_vendor_object(vendor vendor.hip "" ${twin_headers})
foreach(twin IN LISTS twins)
  add_vendor_object(vendor_${twin} twins/${twin}.hip "${${twin}_flags}" sort.h ${twin_headers})
endforeach()
set(random_headers ${device_headers})
list(FILTER random_headers EXCLUDE REGEX "/hip/(grid|primitives|sort|user)/")
add_vendor_object(vendor_random random.hip "" random.h ${random_headers})
foreach(key IN LISTS sort_keys)
  add_vendor_object(vendor_sort_${key} sort.hip -DWFI_SORT_KEY=${key} sort.h own_errors.hpp own_memset.hpp
                    cub_sort.hpp rocprim_sort.hpp)
endforeach()
add_custom_target(wavefold_vendor DEPENDS ${vendor_object})
