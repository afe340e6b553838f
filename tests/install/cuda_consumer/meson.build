project('histogram', 'cpp')

ferry_cuda = dependency('ferry-cuda')
cuda = generator(
  find_program('ferry-cc'),
  output: '@PLAINNAME@.o',
  depfile: '@PLAINNAME@.d',
  arguments: ['-O2', '-c', '@INPUT@', '-o', '@OUTPUT@', '-MD', '-MF', '@DEPFILE@'],
)
executable('histogram', cuda.process('histogram.cu'), dependencies: ferry_cuda, link_language: 'cpp')
