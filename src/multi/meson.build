library_sources += files(
  'build.c',
  'scheduler.c',
  'history.c',
  'members.c',
  'rebalance.c',
  'run.c',
  'shares.c',
  'spread.c',
  'step.c',
  'step_timer.c',
  'reduction.c',
  'team.c',
)
