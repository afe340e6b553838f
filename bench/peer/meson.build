executable('bench-peer', 'peer.c', dependencies: bench_dep)
