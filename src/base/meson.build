library_sources += files(
  'error.c',
  'log.c',
  'names.c',
  'options.c',
  'text.c',
)
