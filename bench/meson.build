bench_dep = declare_dependency(
  link_with: static_library(
    'bench-support',
    ['support/child.c', 'support/report.c', files('../src/base/format.c', '../src/base/text.c')],
    include_directories: private_include,
    dependencies: ferry_dep,
  ),
  include_directories: include_directories('.'),
  dependencies: [ferry_dep, cc.find_library('m', required: false)],
)

# Peers. A benchmark leaves out the comparisons whose peer is missing.
opencl = dependency('OpenCL', required: false)
nvcc = find_program('nvcc', required: false)

# A peer is a file of C++ or CUDA behind a C header. Each dependency below defines its HAVE_ macro, or is not found.
has_cpp = add_languages('cpp', required: false, native: false)
cuda_peer = dependency('', required: false)
boost_peer = dependency('', required: false)

if has_cpp and nvcc.found()
  nvcc_file = run_command('realpath', nvcc.full_path(), check: true).stdout().strip()
  cuda_home = import('fs').parent(import('fs').parent(nvcc_file))
  cuda_libraries = [cuda_home / 'lib64', cuda_home / 'lib']
  cudart = cc.find_library('cudart_static', dirs: cuda_libraries, required: false)
  if cudart.found()
    # cuda_compiler.process('peer.cu') is a source: machine code for the H100, and PTX for later cards.
    cuda_compiler = generator(
      nvcc,
      output: '@BASENAME@.cu.o',
      depfile: '@BASENAME@.cu.d',
      arguments: ['-O3', '-std=c++17', '-arch=sm_90', '-Xcompiler', '-fPIC', '-I' + meson.current_source_dir(),
                  '-I' + meson.project_source_root() / 'include', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@',
                  '-o', '@OUTPUT@'],
    )
    cuda_peer = declare_dependency(
      compile_args: '-DHAVE_CUDA',
      dependencies: [cudart, system_dependencies, cc.find_library('rt', required: false)],
      link_args: '-lstdc++',
    )
  endif
endif

if has_cpp and opencl.found() and meson.get_compiler('cpp').has_header('boost/compute/version.hpp')
  boost_peer = declare_dependency(
    compile_args: ['-DHAVE_BOOST_COMPUTE', '-DCL_TARGET_OPENCL_VERSION=120'],
    dependencies: opencl,
  )
endif

if opencl.found()
  plain_dep = declare_dependency(
    link_with: static_library('bench-plain', 'support/plain.c', dependencies: [bench_dep, opencl]),
    dependencies: opencl,
  )
endif

if opencl.found()
  executable('bench-build', 'build.c', dependencies: [bench_dep, plain_dep])
endif

executable('bench-observe', 'observe.c', dependencies: bench_dep)

subdir('core')
subdir('algorithms')
subdir('loops')
subdir('toolkit')
subdir('peer')
subdir('scale')
executable('bench-soak', 'soak.c', dependencies: [bench_dep, system_dependencies])
subdir('cost')
subdir('cuda')
