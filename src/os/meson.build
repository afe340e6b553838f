library_sources += files(
  'clock.c',
  'files.c',
  'library.c',
  'pages.c',
  'process.c',
  'signals.c',
  'thread.c',
)
