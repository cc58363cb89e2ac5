# `cpack --config BUILD/CPackConfig.cmake` packs what install.cmake installs. Each platform is a package.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME wavefold-${wavefold_platform})
set(CPACK_PACKAGE_CONTACT "The Wavefold authors")
string(JOIN ", " built_in_for ${wavefold_targets})
set(CPACK_PACKAGE_DESCRIPTION "The libraries, headers and command, with kernels built in for ${built_in_for}.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_PROVIDES wavefold)
set(CPACK_DEBIAN_PACKAGE_CONFLICTS wavefold)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libjansson-dev) # to link the static library
if(wavefold_platform STREQUAL "cpu")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS g++) # it compiles kernels at run time
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libboost-context-dev")
endif()
include(CPack)
