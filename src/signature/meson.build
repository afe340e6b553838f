library_sources += files(
  'conduct.c',
  'const_flow.c',
  'divergence.c',
  'local_guards.c',
  'outline.c',
  'pixels.c',
  'rewrite.c',
  'signature.c',
  'spirv_signature.c',
  'types.c',
)
