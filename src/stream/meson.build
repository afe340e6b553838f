library_sources += files(
  'backlog.c',
  'branch.c',
  'call.c',
  'event.c',
  'failure.c',
  'listener.c',
  'progress.c',
  'queues.c',
  'resource.c',
  'streams.c',
  'submit.c',
  'wait.c',
)
