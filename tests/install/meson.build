test(
  'install/libraries',
  python,
  args: [files('libraries.py'), libferry, libferry_static, cc.cmd_array()],
  suite: 'install',
  env: test_environment,
  timeout: 600,
)
test(
  'install/bindable',
  python,
  args: [files('bindable.py'), libferry, has_fft ? libferry_fft : [], is_variable('libferry_mpi') ? libferry_mpi : []],
  suite: 'install',
  timeout: 300,
)
test(
  'install/without_headers',
  python,
  args: [files('without_headers.py'), libferry],
  suite: 'install',
  env: test_environment,
  timeout: 600,
)
test('install/headers', python, args: files('headers.py'), suite: 'install', timeout: 600)
test(
  'install/cpp',
  python,
  args: [files('cpp.py'), meson.project_build_root(), libferry],
  suite: 'install',
  env: test_environment,
  timeout: 600,
)
test(
  'install/manual',
  python,
  args: [files('manual.py'), ferry_command],
  suite: 'install',
  env: test_environment,
  timeout: 600,
)
test('install/layers', python, args: files('layers.py'), suite: 'install', timeout: 300)
test('install/counting', python, args: files('counting.py'), suite: 'install', timeout: 300)
