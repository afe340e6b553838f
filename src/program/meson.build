library_sources += files(
  'build.c',
  'compiler.c',
  'kernel.c',
  'offsets.c',
  'pack.c',
  'probes.c',
  'program.c',
  'remember.c',
  'stored.c',
  'tunable.c',
  'instrumented.c',
  'tuning_results.c',
)
