library_sources += files(
  'bounce.c',
  'copy.c',
  'crew.c',
  'enqueue.c',
  'fill.c',
  'layout.c',
  'ring.c',
  'route.c',
  'staging.c',
)
