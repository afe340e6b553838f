library_sources += files(
  'clock.c',
  'faults.c',
  'files.c',
  'library.c',
  'numa.c',
  'output.c',
  'pages.c',
  'process.c',
  'signals.c',
  'thread.c',
  'twin.c',
)
