library_sources += files(
  'bounce.c',
  'copy.c',
  'crew.c',
  'enqueue.c',
  'fill.c',
  'layout.c',
  'peer.c',
  'ring.c',
  'route.c',
  'shuttle.c',
  'staging.c',
)
