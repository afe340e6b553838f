if not has_cuda
  test('cuda/cc', python, args: ['-c', 'print("clang 19 and its LLVM are not installed"); exit(77)'], suite: 'cuda')
  subdir_done()
endif

# For custom_target: a program of CMocka tests, built by `ferry cc`.
cuda_test_program = cuda_program + {
  'command': [
    cuda_command,
    '-I' + meson.current_source_dir(),
    run_command('pkg-config', '--cflags', '--libs', 'cmocka', check: true).stdout().split(),
  ],
}
foreach name : ['calls', 'library', 'managed']
  program = custom_target('cuda_' + name, input: name + '.cu', output: name, kwargs: cuda_test_program)
  test('cuda/' + name, starter, args: program, suite: 'cuda', env: test_environment, timeout: 600)
  if name == 'managed'
    discrete = ['FERRY_DISCRETE=1', program]
    test('cuda/managed_discrete', starter, args: discrete, suite: 'cuda', env: test_environment, timeout: 600)
  endif
endforeach
test(
  'cuda/cc',
  python,
  args: [files('cc.py'), ferry_command],
  depends: [ferry_cc, libferry_cuda],
  suite: ['cuda', 'install'],
  env: test_environment,
  timeout: 600,
)
subdir('translate')
