if not has_cuda
  subdir_done()
endif

executable('bench-cuda', 'cuda.c', dependencies: bench_dep)
custom_target(input: 'saxpy.cu', output: 'saxpy-ferry', kwargs: cuda_program + {'command': [cuda_command, '-O3']})
if cuda_peer.found()
  custom_target(
    input: 'saxpy.cu',
    output: 'saxpy-nvcc',
    command: [nvcc, '-O3', '-arch=sm_90', '@INPUT@', '-o', '@OUTPUT@'],
    build_by_default: true,
  )
endif
