library_sources += files(
  'alignment.c',
  'opaque.c',
  'rewrite.c',
  'signature.c',
  'spirv_signature.c',
  'types.c',
)
