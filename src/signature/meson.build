library_sources += files(
  'conduct.c',
  'const_flow.c',
  'divergence.c',
  'outline.c',
  'rewrite.c',
  'signature.c',
  'spirv_signature.c',
  'types.c',
)
