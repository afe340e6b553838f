library_sources += files(
  'fusion.c',
  'numbers.c',
  'plan.c',
  'preludes.c',
  'record.c',
  'replay.c',
  'steps.c',
  'while.c',
)
