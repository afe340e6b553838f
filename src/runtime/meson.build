library_sources += files(
  'functions.c',
  'runtime.c',
  'states.c',
)
