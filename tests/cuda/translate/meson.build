# Each random kernel costs pocl a second or two. random_kernels.py makes any number of others.
random_source = custom_target(output: 'random.cu', command: [python, files('random_kernels.py'), '@OUTPUT@', '1', '6'])
foreach name, source : {'language': 'language.cu', 'warps': 'warps.cu', 'random': random_source}
  program = custom_target(
    'cuda_' + name,
    input: source,
    output: name,
    depend_files: 'random_kernels.h',
    kwargs: cuda_test_program,
  )
  test('cuda/' + name, starter, args: program, suite: 'cuda', kwargs: many_kernels)
endforeach
test('cuda/refusals', python, args: [files('refusals.py'), ferry_cc], suite: ['cuda', 'install'], timeout: 300)
