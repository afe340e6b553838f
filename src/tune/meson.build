library_sources += files(
  'axis.c',
  'blocks.c',
  'search.c',
  'kernel.c',
  'library.c',
  'test_data.c',
)
