library_sources += files(
  'advice.c',
  'attempt.c',
  'commands.c',
  'mirror.c',
  'moves.c',
  'protection.c',
  'region.c',
  'touch.c',
  'windows.c',
)
