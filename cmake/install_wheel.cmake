# A wheel holds the shared library beside the Python code. It cannot hold links, so the name has no version.
set_property(TARGET wavefold PROPERTY VERSION)
set_property(TARGET wavefold PROPERTY SOVERSION)
install(TARGETS wavefold LIBRARY DESTINATION wavefold)
install(FILES LICENSE DESTINATION "${SKBUILD_METADATA_DIR}/licenses")

# For one version of Python, since calls through the stable ABI are slower.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
set(short_way "${PROJECT_SOURCE_DIR}/python/wavefold/_short_way.pyx")
add_custom_command(OUTPUT _short_way.c DEPENDS "${short_way}" VERBATIM
                   COMMAND Python::Interpreter -m cython "${short_way}" --output-file _short_way.c)
python_add_library(_short_way MODULE WITH_SOABI _short_way.c)
target_compile_options(_short_way PRIVATE -w) # Cython wrote it
install(TARGETS _short_way LIBRARY DESTINATION wavefold)
