library_sources += files(
  'fusion.c',
  'numbers.c',
  'plan.c',
  'record.c',
  'replay.c',
  'self_test_waits.c',
  'steps.c',
  'while.c',
)
