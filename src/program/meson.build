library_sources += files(
  'build.c',
  'compiler.c',
  'kernel.c',
  'offsets.c',
  'pack.c',
  'probes.c',
  'program.c',
  'remember.c',
  'spirv_support.c',
  'stored.c',
  'winners.c',
)
