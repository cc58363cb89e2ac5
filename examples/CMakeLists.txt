function(add_example name expected)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE wavefold::wavefold)
  add_test(NAME example.${name} COMMAND ${name})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}"
                                                  SKIP_REGULAR_EXPRESSION WF_ERROR_NO_DEVICE)
endfunction()

add_example(csr_offsets "offsets: 0 3 4 8 9 14 14 16 22")
