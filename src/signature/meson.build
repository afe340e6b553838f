library_sources += files(
  'condition.c',
  'traits.c',
  'const_flow.c',
  'divergence.c',
  'item_writer.c',
  'local_guards.c',
  'outline.c',
  'pixels.c',
  'rewrite.c',
  'signature.c',
  'spirv_signature.c',
  'types.c',
)
