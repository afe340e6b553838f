core_peers = [bench_dep, cuda_peer]
core_peer_sources = cuda_peer.found() ? [cuda_compiler.process('cuda_peer.cu')] : []

if opencl.found()
  foreach name : ['copy', 'launch', 'managed']
    program = executable(
      'bench-' + name,
      name + '.c',
      core_peer_sources,
      c_args: '-DKERNELS="@0@"'.format(meson.current_source_dir() / name + '.cl'),
      dependencies: [core_peers, plain_dep],
      override_options: 'optimization=3',
    )
    benchmark(name, program, timeout: 600)
  endforeach
endif
