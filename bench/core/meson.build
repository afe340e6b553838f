core_peers = [bench_dep, cuda_peer]
core_peer_sources = cuda_peer.found() ? [cuda_compiler.process('cuda_peer.cu')] : []

if opencl.found()
  foreach name : ['copy', 'launch']
    executable('bench-' + name, name + '.c', core_peer_sources, dependencies: [core_peers, plain_dep])
  endforeach
endif
