program main
  use wavefold
  implicit none
  print "(a)", wf_type_name(WF_F32)
end program
