library_sources += files(
  'error.c',
  'fingerprint.c',
  'format.c',
  'hash.c',
  'log.c',
  'names.c',
  'narrow.c',
  'options.c',
  'origin.c',
  'patience.c',
  'record.c',
  'text.c',
)
