library_sources += files(
  'callback.c',
  'layout.c',
  'pipeline.c',
  'plan.c',
)
