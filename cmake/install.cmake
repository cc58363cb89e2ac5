# What `cmake --install` gives. Its paths are relative to each other, so that the prefix can move.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/wavefold")
set(staged "${PROJECT_BINARY_DIR}/package")
file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")

function(wavefold_install_pkg_config library)
  cmake_parse_arguments(PARSE_ARGV 1 pc "" "DESCRIPTION;REQUIRES;STATIC_LIBS" "")
  string(REPLACE "_" "-" name ${library})
  set(definitions "$<TARGET_PROPERTY:${library},INTERFACE_COMPILE_DEFINITIONS>")
  set(pc_definitions "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions}, -D>>")
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/package/library.pc.in" template)
  string(CONFIGURE "${template}" text @ONLY)
  file(GENERATE OUTPUT "${staged}/${name}.pc" CONTENT "${text}")
  install(FILES "${staged}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# An optional library, wavefold_NAME, with its header NAME.h and its pkg-config file wavefold-NAME. Users get
# wavefold::NAME from find_package(wavefold COMPONENTS NAME), which passes `dependency` to find_package.
function(wavefold_install_component name description dependency)
  set(library wavefold_${name})
  if(NOT TARGET ${library})
    return()
  endif()
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name} INSTALL_RPATH "$ORIGIN"
                                              INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${library} EXPORT wavefold-${name}-targets)
  install(EXPORT wavefold-${name}-targets NAMESPACE wavefold:: DESTINATION "${package_folder}")
  install(FILES include/wavefold/${name}.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/wavefold")
  string(REGEX MATCH "^[^ ]+" dependency_name "${dependency}")
  configure_file(cmake/package/component.cmake.in "${staged}/component-${name}.cmake" @ONLY)
  install(FILES "${staged}/component-${name}.cmake" DESTINATION "${package_folder}")
  wavefold_install_pkg_config(${library} DESCRIPTION "${description}" REQUIRES "wavefold = ${PROJECT_VERSION}")
endfunction()

set_property(TARGET wavefold_command APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
set_property(TARGET wavefold_command PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS wavefold_command)
install(TARGETS wavefold wavefold_static EXPORT wavefold-targets)
install(DIRECTORY include/ TYPE INCLUDE PATTERN mpi.h EXCLUDE)
install(FILES LICENSE README.md DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/wavefold")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/wavefold")

install(EXPORT wavefold-targets NAMESPACE wavefold:: DESTINATION "${package_folder}")
configure_file(cmake/package/wavefold-config.cmake.in "${staged}/wavefold-config.cmake" @ONLY)
write_basic_package_version_file("${staged}/wavefold-config-version.cmake" COMPATIBILITY SameMajorVersion)
install(FILES "${staged}/wavefold-config.cmake" "${staged}/wavefold-config-version.cmake"
              cmake/package/component-fortran.cmake cmake/package/embed-headers.cmake
              cmake/package/write-embedded-headers.cmake DESTINATION "${package_folder}")

get_target_property(static_libs wavefold_static LINK_LIBRARIES)
list(TRANSFORM static_libs REPLACE "^Threads::Threads$" -pthread)
list(TRANSFORM static_libs PREPEND -l REGEX "^[a-z]")
list(JOIN static_libs " " static_libs)
wavefold_install_pkg_config(wavefold DESCRIPTION "${PROJECT_DESCRIPTION}" STATIC_LIBS "${static_libs}")

wavefold_install_component(mpi "Wavefold's primitives over the ranks of an MPI communicator" "MPI COMPONENTS C")
