library_sources += files(
  'build.c',
  'build_log.c',
  'compiler.c',
  'embedded.c',
  'guards.c',
  'kernel.c',
  'options.c',
  'probes.c',
  'program.c',
  'signature.c',
  'source.c',
  'source_files.c',
  'tokens.c',
  'types.c',
)
library_sources += embedded_source
