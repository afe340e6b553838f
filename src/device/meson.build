library_sources += files(
  'await.c',
  'device.c',
  'discovery.c',
  'partition.c',
  'selector.c',
  'settings.c',
)
