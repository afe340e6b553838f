library_sources += files(
  'hints.c',
  'retry.c',
  'backing.c',
  'commands.c',
  'mirror.c',
  'migration.c',
  'protection.c',
  'region.c',
  'host_access.c',
  'windows.c',
)
