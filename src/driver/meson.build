library_sources += files(
  'capabilities.c',
  'codes.c',
  'loader.c',
  'quirks.c',
)
