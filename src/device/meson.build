library_sources += files(
  'device.c',
  'discovery.c',
  'selector.c',
  'settings.c',
)
