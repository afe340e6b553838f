bench_toolkit = executable(
  'bench-toolkit',
  'toolkit.c',
  cuda_peer.found() ? [cuda_compiler.process('toolkit_cuda.cu')] : [],
  c_args: '-DKERNELS="@0@"'.format(meson.current_source_dir() / 'toolkit.cl'),
  dependencies: [bench_dep, cuda_peer],
)
benchmark('toolkit', bench_toolkit, timeout: 600)
