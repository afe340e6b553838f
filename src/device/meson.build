library_sources += files(
  'await.c',
  'context.c',
  'device.c',
  'discovery.c',
  'partition.c',
  'selector.c',
  'settings.c',
)
