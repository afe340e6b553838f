library_sources += files(
  'call.c',
  'handles.c',
)
