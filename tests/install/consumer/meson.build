project('consumer', 'c')

executable('saxpy', 'saxpy.c', dependencies: dependency('ferry'))
