library_sources += files(
  'build.c',
  'dealer.c',
  'history.c',
  'members.c',
  'rebalance.c',
  'run.c',
  'shares.c',
  'spread.c',
  'step.c',
  'stopwatch.c',
  'tally.c',
  'team.c',
)
