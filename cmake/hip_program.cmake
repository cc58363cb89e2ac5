# A program from one source file, built by the platform's own compiler.
function(add_hip_program name source library)
  if(wavefold_platform STREQUAL "cpu")
    add_executable(${name} ${source})
    set_source_files_properties(${source} PROPERTIES LANGUAGE CXX)
  else()
    file(GLOB_RECURSE headers "${PROJECT_SOURCE_DIR}/include/*")
    add_custom_command(
      OUTPUT ${name}.o
      COMMAND ${vendor_compiler} "$<$<STREQUAL:${wavefold_platform},nvidia>:--extended-lambda>"
              "-I${PROJECT_SOURCE_DIR}/include" -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o ${name}.o
      DEPENDS ${source} ${headers}
      COMMAND_EXPAND_LISTS VERBATIM)
    add_executable(${name} ${name}.o)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(${name} PRIVATE ${platform_libraries})
  endif()
  target_link_libraries(${name} PRIVATE wavefold::${library})
endfunction()
