library_sources += files(
  'backlog.c',
  'call.c',
  'event.c',
  'failure.c',
  'progress.c',
  'resource.c',
  'streams.c',
  'submit.c',
  'wait.c',
)
