library_sources += files(
  'capabilities.c',
  'codes.c',
  'loader.c',
  'neighbours.c',
  'quirks.c',
)
