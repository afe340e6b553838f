library_sources += files(
  'error.c',
  'hash.c',
  'log.c',
  'names.c',
  'options.c',
  'patience.c',
  'text.c',
)
