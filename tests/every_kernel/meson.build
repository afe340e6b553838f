# For the stages of .ci/run that cannot afford tests/algorithms/. scripts/test runs it only when given options.
every_kernel = executable(
  'kernels',
  'kernels.c',
  'roll.c',
  include_directories: '..',
  link_with: support,
  link_args: '-Wl,--wrap=ferry_kernel_get_at',
  dependencies: test_dependencies,
)
test('every_kernel/kernels', every_kernel, suite: 'every_kernel', kwargs: many_kernels)
