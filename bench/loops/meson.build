loops_peer = cublas.found() ? [cuda_peer, cublas] : []

bench_solver = executable(
  'bench-solver',
  'solver.c',
  cublas.found() ? [cuda_compiler.process('solver_cuda.cu')] : [],
  dependencies: [bench_dep, loops_peer],
)
benchmark('solver', bench_solver, timeout: 600)

if opencl.found()
  benchmark('replay', executable('bench-replay', 'replay.c', dependencies: [bench_dep, plain_dep]), timeout: 600)
endif

bench_decoder = executable(
  'bench-decoder',
  'decoder.c',
  cuda_peer.found() ? [cuda_compiler.process('decoder_cuda.cu')] : [],
  c_args: '-DKERNELS="@0@"'.format(meson.current_source_dir() / 'decoder.cl'),
  dependencies: [bench_dep, cuda_peer],
)
benchmark('decoder', bench_decoder, timeout: 600)
