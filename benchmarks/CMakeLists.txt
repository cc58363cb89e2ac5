# What `wavefold bench` cannot do, since the peer is a kernel that the vendor's compiler built.
if(NOT wavefold_platform STREQUAL "cpu")
  add_hip_program(user_code)
  add_hip_program(partition_and_sort)
endif()
