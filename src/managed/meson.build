library_sources += files(
  'hints.c',
  'attempt.c',
  'backing.c',
  'commands.c',
  'mirror.c',
  'moves.c',
  'protection.c',
  'region.c',
  'touch.c',
  'windows.c',
)
