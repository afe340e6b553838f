library_sources += files(
  'axis.c',
  'blocks.c',
  'contest.c',
  'kernel.c',
  'library.c',
  'specimen.c',
)
