# The files by which users' build systems find an installed Ferry.
import('pkgconfig').generate(
  libferry,
  name: 'Ferry',
  filebase: 'ferry',
  description: 'The ease of the CUDA runtime on any OpenCL device',
)

cmake_dir = get_option('libdir') / 'cmake' / 'Ferry'
cmake_values = {
  'VERSION': meson.project_version(),
  'MAJOR': meson.project_version().split('.')[0],
  'LIBDIR': get_option('prefix') / get_option('libdir'),
  'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
  'BINDIR': get_option('prefix') / get_option('bindir'),
  'POINTER_BYTES': cc.sizeof('void *'),
}
foreach name : ['FerryConfig.cmake', 'FerryConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, configuration: cmake_values, install_dir: cmake_dir)
endforeach
