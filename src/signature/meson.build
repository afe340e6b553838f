library_sources += files(
  'conduct.c',
  'const_flow.c',
  'outline.c',
  'rewrite.c',
  'signature.c',
  'spirv_signature.c',
  'types.c',
)
