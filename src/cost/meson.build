library_sources += files(
  'curve.c',
  'measure.c',
  'predict.c',
  'rig.c',
  'stored.c',
)
