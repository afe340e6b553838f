library_sources += files(
  'await.c',
  'device.c',
  'discovery.c',
  'selector.c',
  'settings.c',
)
