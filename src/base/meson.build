library_sources += files(
  'error.c',
  'log.c',
  'names.c',
  'options.c',
  'patience.c',
  'text.c',
)
