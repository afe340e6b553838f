library_sources += files(
  'functions.c',
  'runtime.c',
  'sandbox.c',
  'states.c',
)
