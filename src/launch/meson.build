library_sources += files(
  'recorded_launch.c',
  'arguments.c',
  'binder.c',
  'block_reuse.c',
  'collectives.c',
  'conversion.c',
  'grid.c',
  'images.c',
  'issue.c',
  'launch.c',
  'limits.c',
  'types.c',
)
