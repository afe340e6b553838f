# One program for each group of algorithms.

gemm_sources = ['gemm.c']
gemm_peers = []
cublas = dependency('', required: false)
if cuda_peer.found()
  cublas = cc.find_library('cublas', dirs: cuda_libraries, required: false)
endif
if cublas.found()
  gemm_sources += 'gemm_cublas.c'
  gemm_peers += [cublas, cuda_peer, declare_dependency(compile_args: ['-DHAVE_CUBLAS', '-isystem', cuda_home / 'include'])]
endif
clblast = dependency('clblast', required: false, include_type: 'system')
if clblast.found() and opencl.found()
  gemm_sources += 'gemm_clblast.c'
  gemm_peers += [clblast, plain_dep, declare_dependency(compile_args: '-DHAVE_CLBLAST')]
endif
openblas = dependency('openblas', required: false, include_type: 'system')
if openblas.found()
  gemm_sources += 'gemm_openblas.c'
  gemm_peers += [openblas, declare_dependency(compile_args: '-DHAVE_OPENBLAS')]
endif
benchmark('gemm', executable('bench-gemm', gemm_sources, dependencies: [bench_dep, gemm_peers]), timeout: 600)
benchmark('matvec', executable('bench-matvec', 'matvec.c', dependencies: bench_dep), timeout: 600)
benchmark('transpose', executable('bench-transpose', 'transpose.c', dependencies: bench_dep), timeout: 600)
benchmark('random', executable('bench-random', 'random.c', dependencies: bench_dep), timeout: 600)
sort_cub = cuda_peer.found() ? [cuda_compiler.process('sort_cub.cu')] : []
sort_boost = []
if boost_peer.found()
  sort_boost += static_library('bench-sort-boost', 'sort_boost.cpp', dependencies: [bench_dep, boost_peer])
endif
bench_sort = executable(
  'bench-sort',
  ['sort.c', sort_cub],
  link_with: sort_boost,
  dependencies: [bench_dep, cuda_peer, boost_peer],
)
benchmark('sort', bench_sort, timeout: 600)
first_sort = executable('bench-first-sort', 'first_sort.c', link_with: sort_boost, dependencies: [bench_dep, boost_peer])
benchmark('first-sort', first_sort, timeout: 600)
histogram_cub = cuda_peer.found() ? [cuda_compiler.process('histogram_cub.cu')] : []
bench_histogram = executable('bench-histogram', 'histogram.c', histogram_cub, dependencies: [bench_dep, cuda_peer])
benchmark('histogram', bench_histogram, timeout: 600)
passes_sources = ['passes.c']
if cuda_peer.found()
  passes_sources += cuda_compiler.process('passes_cub.cu')
endif
if boost_peer.found()
  passes_sources += 'passes_boost.cpp'
endif
benchmark('passes', executable('bench-passes', passes_sources, dependencies: [bench_dep, cuda_peer, boost_peer]), timeout: 600)

sparse_sources = ['sparse.c', 'sparse_loop.c']
sparse_peers = [dependency('threads')]
cusparse = cuda_peer.found() ? cc.find_library('cusparse', dirs: cuda_libraries, required: false) : cuda_peer
if cusparse.found()
  sparse_sources += 'sparse_cusparse.c'
  sparse_peers += [cusparse, cuda_peer, declare_dependency(compile_args: ['-DHAVE_CUSPARSE', '-isystem', cuda_home / 'include'])]
endif
benchmark('sparse', executable('bench-sparse', sparse_sources, dependencies: [bench_dep, sparse_peers]), timeout: 600)

fft_peer_sources = []
fft_peers = []
cufft = cuda_peer.found() ? cc.find_library('cufft', dirs: cuda_libraries, required: false) : cuda_peer
if cufft.found()
  fft_peer_sources += 'fft_cufft.c'
  fft_peers += [cufft, cuda_peer, declare_dependency(compile_args: ['-DHAVE_CUFFT', '-isystem', cuda_home / 'include'])]
endif
fftw = []
foreach name : ['fftw3f_threads', 'fftw3_threads', 'fftw3f', 'fftw3']
  fftw += cc.find_library(name, has_headers: 'fftw3.h', required: false)
endforeach
if fftw[0].found() and fftw[1].found()
  fft_peer_sources += 'fft_fftw.c'
  fft_peers += [fftw, declare_dependency(compile_args: '-DHAVE_FFTW')]
endif
if has_fft and fft_peers.length() > 0
  bench_fft = executable('bench-fft', 'fft.c', fft_peer_sources, dependencies: [bench_dep, ferry_fft_dep, fft_peers])
  benchmark('fft', bench_fft, timeout: 600)
endif

keys_cub = cuda_peer.found() ? [cuda_compiler.process('keys_cub.cu')] : []
benchmark('keys', executable('bench-keys', 'keys.c', keys_cub, dependencies: [bench_dep, cuda_peer]), timeout: 600)
