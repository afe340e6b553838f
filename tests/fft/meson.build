if not has_fft
  test('fft/transforms', python, args: ['-c', 'print("VkFFT is not installed"); exit(77)'], suite: 'algorithms')
  subdir_done()
endif

# These link the shared libraries, as a user does.
fft_dependencies = [ferry_fft_dep, cmocka, dependency('threads'), cc.find_library('m', required: false)]
fft_support = files('../support/testing.c', 'reference.c')
program = executable('fft_transforms', 'transforms.c', fft_support, include_directories: '..', dependencies: fft_dependencies)
test('fft/transforms', program, suite: 'algorithms', kwargs: many_kernels)
program = executable('fft_drivers', 'drivers.c', '../support/scratch.c', fft_support, dependencies: [fft_dependencies, strict_dep])
test('fft/drivers', program, suite: 'icd', kwargs: many_kernels)
