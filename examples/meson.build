# Each example checks its own answer, so each is a test. They look for their .cl files in the working directory.
example_programs = [
  'hints',
  'blocks',
  'demo',
  'filters',
  'flags',
  'managed',
  'mapped',
  'mirror',
  'nbody',
  'oversubscribed',
  'particles',
  'pointers',
  'profiled',
  'resident',
  'saxpy',
  'softmax',
  'solver',
  'sparse_solver',
  'streams',
  'stream_file',
  'transformer',
]

foreach name : example_programs
  program = executable(name, name + '.c', dependencies: [ferry_dep, program_additions, cc.find_library('m', required: false)])
  args = name == 'profiled' ? ['--quick'] : []
  # Behind the strict driver, pocl takes minutes to compile a GPU's sort with its usual tiles.
  small_sort = {'FERRY_CACHE_DIR': 'off', 'FERRY_TUNING': 'sort.items=3,sort.run=512'}
  variables = name == 'particles' ? small_sort : test_environment
  test(name, program, args: args, suite: 'examples', workdir: meson.current_source_dir(), env: variables, timeout: 600)
endforeach

subdir('heat')

if has_fft
  program = executable('spectral', 'spectral.c', dependencies: [ferry_fft_dep, cc.find_library('m', required: false)])
  test('spectral', program, suite: 'examples', env: test_environment, timeout: 600)
endif

if has_cuda
  program = custom_target('histogram_cuda', input: 'histogram.cu', output: 'histogram_cuda', kwargs: cuda_program)
  test('histogram_cuda', starter, args: program, suite: ['examples', 'cuda'], env: test_environment, timeout: 600)
endif

clblast = dependency('clblast', method: 'pkg-config', required: false)
loader = dependency('OpenCL', method: 'pkg-config', required: false)
if clblast.found() and loader.found()
  program = executable('clblast', 'clblast.c', dependencies: [ferry_dep, clblast, loader, cc.find_library('m', required: false)])
  # Also in a suite that CI runs on the system's runtime alone: CLBlast loads the system's libstdc++, with
  # which conda-forge's runtimes may not load.
  test('clblast', program, suite: ['examples', 'install'], env: test_environment, timeout: 600)
endif
