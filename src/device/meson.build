library_sources += files(
  'await.c',
  'device.c',
  'selector.c',
  'settings.c',
)
