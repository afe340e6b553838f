library_sources += files(
  'bindings.c',
  'functions.c',
  'runtime.c',
  'sandbox.c',
  'states.c',
)
