# No test of its own: scripts/compile_kernels.py hands what this records to the GPU vendors' compilers.
executable(
  'record',
  'recorder.c',
  'workloads.c',
  include_directories: '..',
  link_args: [
    '-Wl,--wrap=ferry_build_at,--wrap=ferry_build_text_at,--wrap=ferry_program_release',
    '-Wl,--wrap=ferry_kernel_get_at,--wrap=ferry_launch_args_at,--wrap=programs_test_result',
  ],
  dependencies: [test_dependencies, strict_dep],
)
