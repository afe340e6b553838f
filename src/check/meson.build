library_sources += files(
  'arguments.c',
  'checker.c',
  'footprint.c',
  'kernels.c',
  'local.c',
  'order.c',
  'outputs.c',
  'poison.c',
  'reachable.c',
  'touches.c',
  'written.c',
  'zones.c',
)
