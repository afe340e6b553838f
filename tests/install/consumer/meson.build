project('consumer', 'c')

executable('saxpy', 'saxpy.c', dependencies: dependency('ferry'))

embed = generator(
  find_program('ferry'),
  output: '@PLAINNAME@.h',
  depfile: '@PLAINNAME@.d',
  arguments: ['embed', '@INPUT@', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@EXTRA_ARGS@'],
)
flags = ['-I', meson.current_source_dir() / 'kernels/shared headers', '-DSCALE=(1 + 1)']
kernels = embed.process('kernels/answer.cl', extra_args: flags)
executable('embedded', 'embedded.c', kernels, dependencies: dependency('ferry'))
