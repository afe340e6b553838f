# The library calls the whole public API, so it links only once all of that is defined.
foreach call : ['ferry_build_at', 'ferry_copy_at', 'ferry_fill_at', 'ferry_launch_args_at', 'ferry_device_state_at']
  if run_command('grep', '-rqE', '^[a-z].*[ *]@0@[(]'.format(call), '..', check: false).returncode() != 0
    subdir_done()
  endif
endforeach

library_sources += files(
  'gemm.c',
  'gemm_launch.c',
  'gemm_plan.c',
  'bins.c',
  'histogram.c',
  'job.c',
  'library.c',
  'matrix.c',
  'operand.c',
  'random.c',
  'transpose.c',
  'sort.c',
  'tuning.c',
  'variant.c',
)
