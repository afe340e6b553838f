library_sources += files(
  'adoption.c',
  'await.c',
  'context.c',
  'device.c',
  'discovery.c',
  'partition.c',
  'selector.c',
  'settings.c',
)
