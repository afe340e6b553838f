library_sources += files(
  'checker.c',
  'kernels.c',
  'order.c',
  'written.c',
)
