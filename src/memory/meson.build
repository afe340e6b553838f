library_sources += files(
  'adopted_kind.c',
  'block.c',
  'device_addresses.c',
  'flags.c',
  'image.c',
  'image_views.c',
  'lookup.c',
  'memory.c',
  'own_addresses.c',
  'pool.c',
  'pooled_kinds.c',
  'stream_memory.c',
)
