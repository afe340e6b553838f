library_sources += files(
  'clock.c',
  'library.c',
  'pages.c',
  'process.c',
  'thread.c',
)
