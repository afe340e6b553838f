test(
  'install/libraries',
  python,
  args: [files('libraries.py'), libferry, libferry_static, cc.cmd_array()],
  suite: 'install',
  env: test_environment,
  timeout: 600,
)
test('install/headers', python, args: files('headers.py'), suite: 'install', timeout: 600)
test('install/layers', python, args: files('layers.py'), suite: 'install')
test('install/counting', python, args: files('counting.py'), suite: 'install')
