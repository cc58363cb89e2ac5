# A wheel holds the shared library alone, beside the Python code. It cannot hold links, so the name has no version.
set_property(TARGET wavefold PROPERTY VERSION)
set_property(TARGET wavefold PROPERTY SOVERSION)
install(TARGETS wavefold LIBRARY DESTINATION wavefold)
install(FILES LICENSE DESTINATION "${SKBUILD_METADATA_DIR}/licenses")
