add_executable(wavefold_command main.c)
target_link_libraries(wavefold_command PRIVATE wavefold::wavefold)
set_target_properties(wavefold_command PROPERTIES OUTPUT_NAME wavefold INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
