# wavefold_embed_headers(TARGET NAME [FORTRAN] [BASE_DIRECTORY FOLDER] HEADERS FILE...)
#
# Gives TARGET the C header NAME.h, or the Fortran module NAME, whose function NAME_add() hands the files, and those that
# they include, to wf_header_add. Each is named by its path from the folder, which is the current source folder by default.
function(wavefold_embed_headers target name)
  cmake_parse_arguments(PARSE_ARGV 2 given FORTRAN BASE_DIRECTORY HEADERS)
  if(given_UNPARSED_ARGUMENTS OR NOT given_HEADERS OR NOT name MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
    message(FATAL_ERROR "Call wavefold_embed_headers(TARGET NAME [FORTRAN] [BASE_DIRECTORY FOLDER] HEADERS FILE...), "
                        "where NAME is an identifier")
  endif()
  get_filename_component(base "${CMAKE_CURRENT_SOURCE_DIR}" ABSOLUTE)
  if(given_BASE_DIRECTORY)
    get_filename_component(base "${given_BASE_DIRECTORY}" ABSOLUTE)
  endif()
  set(files "")
  foreach(header IN LISTS given_HEADERS)
    get_filename_component(header "${header}" ABSOLUTE BASE_DIR "${base}")
    if(IS_DIRECTORY "${header}")
      message(FATAL_ERROR "wavefold_embed_headers: ${header} is a folder; list the files in HEADERS")
    endif()
    list(APPEND files "${header}")
  endforeach()

  # Only one of two headers with one name can be included.
  set(namesakes ${files})
  list(FILTER namesakes INCLUDE REGEX "/${name}[.]h$")
  foreach(path "${base}/${name}.h" "${CMAKE_CURRENT_SOURCE_DIR}/${name}.h")
    if(EXISTS "${path}")
      list(APPEND namesakes "${path}")
    endif()
  endforeach()
  if(namesakes AND NOT given_FORTRAN)
    list(GET namesakes 0 namesake)
    message(FATAL_ERROR "wavefold_embed_headers: ${namesake} would hide the generated ${name}.h; "
                        "choose another NAME, such as ${name}_embedded")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded")
  set(output "${folder}/${name}.h")
  if(given_FORTRAN)
    set(output "${folder}/${name}.f90")
  endif()
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write-embedded-headers.cmake")
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-Dname=${name}" "-Dbase=${base}" "-Dfiles=${files}" "-Doutput=${output}" -P "${script}"
    DEPENDS ${files} "${script}"
    DEPFILE "${output}.d"
    COMMENT "Embedding the headers of ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
