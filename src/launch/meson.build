library_sources += files(
  'arguments.c',
  'block_reuse.c',
  'collectives.c',
  'conversion.c',
  'grid.c',
  'images.c',
  'issue.c',
  'launch.c',
  'limits.c',
  'shipping.c',
  'types.c',
)
