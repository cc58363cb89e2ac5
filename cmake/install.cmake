install(TARGETS wavefold wavefold_static wavefold_command EXPORT wavefold)
install(DIRECTORY include/ TYPE INCLUDE)
