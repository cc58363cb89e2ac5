# Tests run mpirun on this machine alone. Open MPI must be told that it may be root, and may share cores.
set(mpirun_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=^tcp,openib,ofi,uct OMPI_MCA_oob_tcp_if_include=lo)

function(add_mpi_test name ranks program)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                                $<TARGET_FILE:${program}> ${ARGN})
  set(environment ${mpirun_environment} ASAN_OPTIONS=detect_leaks=0 # MPI's own
      WAVEFOLD_CPU_THREADS=2 WAVEFOLD_TABLES= "WAVEFOLD_CACHE=${PROJECT_BINARY_DIR}/mpi_kernels")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600 RESOURCE_LOCK mpirun
                                          SKIP_REGULAR_EXPRESSION WF_ERROR_NO_DEVICE)
endfunction()
