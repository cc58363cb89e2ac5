find_package(Threads REQUIRED)
file(GLOB primitive_sources CONFIGURE_DEPENDS primitives/*.c)
# All but main, so that tests can link it.
add_library(
  wavefold_command_parts OBJECT
  info.c compile.c ${primitive_sources}
  bench/command.c bench/compile_ahead.c bench/draw.c bench/own_options.c bench/problems.c bench/request.c bench/row.c
  bench/spread.c
  bundle/command.c ../src/jobs/jobs.c
  check/command.c check/trials.c
  cli/files.c cli/json.c cli/options.c cli/program.c cli/support.c cli/values.c
  measure/check.c measure/device.c measure/items.c measure/linked_twin.c measure/problem.c measure/reference.c
  measure/rig.c measure/segments.c measure/side_arrays.c measure/sort_keys.c measure/structs.c measure/timing.c
  report/command.c report/gnuplot.c report/page.c report/plots.c report/results.c
  table/command.c table/entries.c table/model.c table/rule.c
  tune/choose.c tune/command.c tune/journal.c tune/merge.c tune/process.c tune/progress.c tune/runner.c
  tune/save.c tune/search.c tune/space.c tune/study.c tune/worker.c
  watch/contest.c watch/profile.c watch/tried.c watch/tune.c watch/watcher.c)
target_include_directories(wavefold_command_parts PUBLIC .)
target_include_directories(wavefold_command_parts SYSTEM PUBLIC "${WAVEFOLD_JANSSON_INCLUDE}")
target_compile_definitions(wavefold_command_parts PUBLIC _GNU_SOURCE)
# The host's reference must round as the kernels do.
target_compile_options(wavefold_command_parts PRIVATE -ffp-contract=off)
target_link_libraries(wavefold_command_parts PUBLIC wavefold::wavefold "${WAVEFOLD_JANSSON}" Threads::Threads m)

add_executable(wavefold_command main.c)
target_link_libraries(wavefold_command PRIVATE wavefold_command_parts)
set_target_properties(wavefold_command PROPERTIES OUTPUT_NAME wavefold INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
