library_sources += files(
  'build.c',
  'compiler_macros.c',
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
