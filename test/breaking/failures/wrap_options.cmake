# Writes to OUTPUT a --wrap for each stand-in that OBJECTS define. Their source would not tell: a runtime's
# header may rename a function.
execute_process(COMMAND "${NM}" --defined-only ${OBJECTS} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T __wrap_[A-Za-z0-9_]+" options "${symbols}")
list(TRANSFORM options REPLACE " T __wrap_" "-Wl,--wrap=")
list(JOIN options "\n" options)
file(WRITE "${OUTPUT}" "${options}\n")
