library_sources += files(
  'capabilities.c',
  'codes.c',
  'loader.c',
  'neighbours.c',
  'program.c',
  'program_kernels.c',
  'quirks.c',
)
