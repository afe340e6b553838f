library_sources += files(
  'device_addresses.c',
  'device_kind.c',
  'host_addresses.c',
  'lookup.c',
  'memory.c',
  'pinned.c',
  'pinned_kind.c',
  'pool.c',
)
