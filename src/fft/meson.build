# libferry-fft, where VkFFT's header is. Only the public headers are in reach, and nothing of OpenCL is linked.
fft_option = get_option('fft').disable_auto_if(meson.is_subproject()).require(
  not on_windows,
  error_message: 'libferry-fft has not been built for Windows',
)
has_fft = cc.has_header('vkFFT.h', required: fft_option)
if not has_fft
  subdir_done()
endif

fft_include = include_directories('include')
fft_kernels = ['real.cl', 'self_test.cl']
fft_sources = custom_target(
  output: 'sources.c',
  command: [python, files('../../scripts/embed.py'), '--table', 'sources.h', 'fft_sources', '@OUTPUT@',
            meson.current_source_dir(), fft_kernels],
  depend_files: files(fft_kernels),
)
# VkFFT is 30,000 lines that print text, once for each plan: optimising them takes minutes and gains nothing.
vkfft = static_library(
  'vkfft',
  'generator.c',
  dependencies: ferry_dep,
  c_args: ['-O0', '-g0', '-U_FORTIFY_SOURCE'],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
libferry_fft = shared_library(
  'ferry-fft',
  files('bindings.c', 'fft.c', 'plan.c', 'planner.c', 'self_test.c'),
  fft_sources,
  link_with: vkfft,
  include_directories: fft_include,
  dependencies: [ferry_dep, dependency('threads'), cc.find_library('m', required: false)],
  gnu_symbol_visibility: 'hidden',
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'), # a device calls it at its close
  install_rpath: '$ORIGIN',
  version: meson.project_version(),
  install: true,
)
install_headers('include/ferry/fft.h', subdir: 'ferry')
ferry_fft_dep = declare_dependency(link_with: libferry_fft, include_directories: fft_include, dependencies: ferry_dep)
meson.override_dependency('ferry-fft', ferry_fft_dep)

import('pkgconfig').generate(
  libraries: ['-L${libdir}', '-lferry-fft'],
  requires: 'ferry',
  name: 'Ferry FFT',
  filebase: 'ferry-fft',
  description: 'Fast Fourier transforms in stream order, on any OpenCL device',
)
