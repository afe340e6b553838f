library_sources += files(
  'arguments.c',
  'checker.c',
  'footprint.c',
  'instrument.c',
  'local.c',
  'races.c',
  'outputs.c',
  'poison.c',
  'reachable.c',
  'invalid_access.c',
  'written.c',
  'redzones.c',
)
