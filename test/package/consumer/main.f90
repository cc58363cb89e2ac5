program main
  use wavefold
  use wavefold_arrays
  implicit none
  call wfa_check(WF_OK)
  print "(a)", wf_type_name(WF_F32)
end program
