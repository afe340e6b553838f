if jansson.found()
  test(
    'observe/trace_bytes',
    executable(
      'observe_trace_bytes',
      'trace_bytes.c',
      include_directories: '..',
      link_with: [cli_parts, support],
      dependencies: [test_dependencies, jansson],
    ),
    suite: ['observe', 'fuzz'], # it opens no device
    timeout: 300,
  )
endif

traced = executable('observe_traced', 'traced.c', dependencies: test_dependencies)
test(
  'observe/traces',
  python,
  args: [files('traces.py'), ferry_command, traced],
  suite: 'observe',
  env: test_environment,
  timeout: 600,
)
