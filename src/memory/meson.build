library_sources += files(
  'device_addresses.c',
  'device_kind.c',
  'flags.c',
  'host_addresses.c',
  'host_kinds.c',
  'lookup.c',
  'memory.c',
  'pinned.c',
  'pool.c',
  'zero_copy.c',
)
