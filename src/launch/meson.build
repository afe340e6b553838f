library_sources += files(
  'arguments.c',
  'conversion.c',
  'grid.c',
  'issue.c',
  'launch.c',
  'shipping.c',
)
