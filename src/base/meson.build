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
  'backoff.c',
  'record.c',
  'text.c',
)
