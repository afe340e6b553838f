library_sources += files(
  'bounce.c',
  'changes.c',
  'copy.c',
  'copy_threads.c',
  'fill.c',
  'host_copy.c',
  'peer.c',
  'pixel_copy.c',
  'pixel_route.c',
  'ring.c',
  'route.c',
  'staging.c',
)
