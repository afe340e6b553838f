library_sources += files(
  'curve.c',
  'measure.c',
  'predict.c',
  'microbenchmarks.c',
  'stored.c',
)
