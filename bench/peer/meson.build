executable('bench-peer', 'peer.c', dependencies: bench_dep)
if mpi.found()
  executable('bench-ranks', 'ranks.c', dependencies: [bench_dep, ferry_mpi_dep])
endif
