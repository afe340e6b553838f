library_sources += files(
  'build_log.c',
  'bundle.c',
  'embedded.c',
  'guards.c',
  'options.c',
  'source.c',
  'source_files.c',
  'spirv_module.c',
)
library_sources += embedded_source
