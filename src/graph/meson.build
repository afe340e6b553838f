library_sources += files(
  'fusion.c',
  'numbers.c',
  'plan.c',
  'record.c',
  'replay.c',
  'steps.c',
  'while.c',
)
